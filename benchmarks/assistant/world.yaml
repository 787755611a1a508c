# An invented week for the questions to be about. Times are in the owner's zone.
now: 2027-03-10 10:00 # a Wednesday
timezone: Europe/London
contacts:
  - {name: John Carter, group: family, aliases: [son, fils], calls_owner: father}
  - {name: Mary Carter, group: family, aliases: [wife, femme]}
  - {name: Margaret Carter, group: family, aliases: [mother, mum, mom, mère]}
  - {name: Priya Nair, group: client, priority: true}
  - {name: Ahmed Khan, group: client}
  - {name: Sarah Lee, group: friend}
  - {name: Sarah Brown, group: client}
  - {name: Tom Baker, group: friend}
  - {name: Helen Wilson, group: client, priority: true}
  - {name: Pierre Dubois, group: client}
messages:
  m1: {from: John Carter, at: 2027-03-02 18:10, heard: true, text: "Hi Dad, my train gets in at six on Friday. Can you pick me up?"}
  m2: {from: Ahmed Khan, at: 2027-03-03 11:20, heard: true, text: "It's Ahmed. The invoice for February has the wrong address on it."}
  m3: {from: Margaret Carter, at: 2027-03-04 09:05, heard: true, text: "Hello dear, don't forget your sister's birthday party this month."}
  m4: {from: Tom Baker, at: 2027-03-05 20:30, heard: true, text: "I got two tickets for the football. Are you coming?"}
  m5: {from: Sarah Lee, at: 2027-03-06 14:00, heard: true, text: "Thanks for the recipe. The cake was lovely."}
  m6: {from: null, at: 2027-03-07 12:15, heard: true, text: "This is the garage. Your car is ready to collect."}
  m7: {from: Priya Nair, at: 2027-03-08 09:40, text: "The contract has to be signed by Thursday or we lose the deal."}
  m8: {from: Mary Carter, at: 2027-03-08 17:45, heard: true, text: "The plumber came and the boiler is working again."}
  m9: {from: John Carter, at: 2027-03-09 15:10, text: "The computer has arrived. Thanks, Dad."}
  m10: {from: Sarah Brown, at: 2027-03-09 10:30, text: "Could you send me the budget and last month's invoices?"}
  m11: {from: null, at: 2027-03-09 19:20, text: "We tried to deliver a parcel, but nobody was home."}
  m12: {from: Helen Wilson, at: 2027-03-10 08:15, text: "The website is down and customers cannot pay. Please ring me."}
  m13: {from: Pierre Dubois, at: 2027-03-10 09:00, language: fr, text: "Bonjour, la livraison des meubles est en retard."}
appointments:
  - {title: Team meeting, at: 2027-03-01 09:00, minutes: 30, weekly: true}
  - {title: Haircut, at: 2027-03-09 12:00, minutes: 30}
  - {title: Lunch, at: 2027-03-10 12:30, minutes: 60, with: Tom Baker, place: the Red Lion}
  - {title: Budget review, at: 2027-03-10 15:00, minutes: 60, with: Sarah Brown, note: Print the figures for February.}
  - {title: Dentist, at: 2027-03-11 09:30, minutes: 45, place: 12 Mill Road, note: Bring the insurance card.}
  - {title: Contract signing, at: 2027-03-11 14:00, minutes: 60, with: Priya Nair, place: Station Hotel}
  - {title: Yoga, at: 2027-03-05 18:00, minutes: 60, weekly: true}
  - {title: Football match, at: 2027-03-13 15:00, minutes: 120, with: Tom Baker}
  - {title: Site visit, at: 2027-03-16 11:00, minutes: 120, with: Ahmed Khan, note: Wear boots.}
  - {title: Flight to Paris, at: 2027-03-18 07:00, minutes: 120, place: Gatwick, note: Check in online the night before.}
  - {title: Birthday party, at: 2027-03-27 19:00, minutes: 180}
  - {title: Eye test, at: 2027-04-06 10:00, minutes: 30}
