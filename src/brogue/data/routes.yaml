# The default routes: the front desk of a general business. Copy this file, change it, and pass
# it with --routes. Each destination may also have a `transfer` target, such as sip:sales@pbx.
routes:
  sales:
    name: sales
    key: "1"
    keywords: [quote, pricing, upgrade]
    examples:
      - I'd like to buy something
      - Can I get a quote for twenty units
      - How much does the premium plan cost
      - I'm interested in your products and want to know more
      - I want to become a customer
      - Do you have this in stock in a larger size
      - We're thinking about upgrading to a bigger package
      - Is there a discount if we buy in bulk
      - I'd like to place a new order
      - Could someone give us a demo
      - What deals have you got on at the moment
      - I want to sign up for your service
      - Which model would you recommend for a small office
      - I'd like to add another line to my plan
      - I saw your advert and wanted to ask about prices
      - Do you sell spare parts and accessories
      - What do you charge for the service
      - I'm shopping around and comparing offers
      - I'd like to open a new account
      - Can I speak to someone in sales
      - I'm after a new phone, what have you got
      - Can you send me a catalogue
      - What's the difference between the two plans
  billing:
    name: billing
    key: "2"
    keywords: [invoice, overcharged]
    examples:
      - I have a question about my bill
      - You've charged me twice this month
      - I'd like to make a payment
      - Why is my invoice higher than usual
      - I need to update the credit card you have on file
      - There's a charge on my statement that I don't recognise
      - Can you send me a copy of my receipt
      - How much do I owe
      - My payment was declined
      - I want to set up a direct debit
      - Can I have a few more days to pay
      - I got a late fee but I paid on time
      - What's the balance on my account and when is it due
      - You took too much money out of my bank
      - I lost my card so I need to pay with a different one
      - The tax on this invoice is wrong
      - I need to pay what's outstanding
      - Can I spread the cost over a few months
      - My bank card expired and the payment bounced
      - Why was money taken from my account
      - I need the accounts department
      - I want to change the day my bill goes out
      - I never received this month's statement
  technical_support:
    name: technical support
    key: "3"
    keywords: [tech support, error message, not working]
    examples:
      - It's stopped working and I don't know why
      - My internet keeps dropping out
      - The app crashes every time I open it
      - I'm getting an error message
      - I need help setting up my new device
      - The thing won't turn on
      - Your website is down
      - How do I install the software
      - Ever since the update everything is really slow
      - I can't get it to connect to the wifi
      - The screen is frozen and restarting didn't help
      - Is there an outage in my area
      - There's a red light flashing and it's making a strange noise
      - I'm having trouble with my computer
      - I have no signal and my emails aren't going through
      - My machine is broken and needs fixing
      - The page is blank and the buttons do nothing
      - It keeps rebooting by itself
      - The battery won't charge
      - There's no sound coming out of it
      - I think I've found a bug
      - Can someone from IT help me
      - My files won't upload
  orders:
    name: orders and delivery
    key: "4"
    keywords: [tracking, delivery, shipping]
    examples:
      - Where is my order
      - My package hasn't arrived yet
      - Can you give me the tracking number
      - I need to change the delivery address
      - It says delivered but there's nothing here
      - When is my parcel going to get here
      - Has it been shipped yet
      - I ordered two weeks ago and I'm still waiting
      - I missed the courier, can they come again
      - One of the items was missing from the box
      - I'm calling to check the status of an order
      - How long does shipping take
      - Can I change something on the order I placed yesterday
      - The driver left it at the wrong house
      - I need to cancel an order before it ships
      - The stuff I bought never turned up
      - My delivery is late
      - Did my order go through
      - Can it be delivered on a different day
      - I think it got lost in the post
      - Only half of what I ordered showed up
      - Can I pay for faster shipping
      - Is it ready for me to collect
  returns:
    name: returns and refunds
    key: "5"
    keywords: [refund, return, exchange]
    examples:
      - I want to return something I bought
      - I'd like a refund
      - It doesn't fit, can I exchange it
      - You sent me the wrong item
      - It arrived damaged and I want a replacement
      - How do I send this back
      - I want my money back
      - Can you email me a return label
      - I sent it back last week and haven't been refunded
      - What's your returns policy
      - I'd like to swap it for a different colour
      - It's faulty and still under warranty
      - I changed my mind about this purchase
      - It was a gift, can I bring it back without the receipt
      - The product is nothing like the picture and I don't want it
      - It was smashed when I opened the box
      - This is the wrong size, I need another one
      - How long do I have to return it
      - When will I get my refund
      - Can I get store credit for this
      - This isn't what I ordered
      - Do I have to pay postage to send it back
  cancellations:
    name: cancellations
    key: "6"
    keywords: [unsubscribe, close my account]
    examples:
      - I want to cancel my subscription
      - Please close my account
      - I'd like to end my contract
      - I don't need the service any more
      - I'm switching to another provider
      - How do I stop my membership
      - Don't renew my plan
      - I want to cancel
      - I'm moving abroad so I need to disconnect
      - Is there a fee for leaving early
      - I want to stop the free trial before it charges me
      - My father has passed away and I need to shut down his account
      - I've had enough and I'm leaving you
      - I'm giving notice to terminate our agreement
      - Please take me off your service
      - I want to quit my plan
      - Turn off auto renewal
      - Can I pause my subscription for a while
      - I'd like you to remove my account
      - I don't want to be a customer any more
      - Cancel my policy from next month
  account_access:
    name: account access
    key: "7"
    keywords: [password, login, username]
    examples:
      - I forgot my password
      - I can't log in
      - I'm locked out of my account
      - The verification code never comes through
      - I don't remember my username
      - I think someone has hacked my account
      - I need to reset my PIN
      - The reset link has expired
      - I want to change the email address on my account
      - It won't let me sign in on the website
      - I got a new phone and can't get past the two-step check
      - My account has been suspended, can you unlock it
      - I need to update my personal details
      - It keeps saying my details are wrong when I try to get in
      - My password isn't being accepted
      - I need a new password
      - I can't access my online account
      - I got an alert about a login that wasn't me
      - I've forgotten the answer to my security question
      - The one-time code you texted doesn't work
      - How do I change my passcode
  appointments:
    name: appointments
    key: "8"
    keywords: [booking, reschedule, reservation]
    examples:
      - I'd like to book an appointment
      - Can I move my appointment to next week
      - I need to cancel my appointment tomorrow
      - Do you have anything free on Friday afternoon
      - What time is my appointment
      - I want to arrange for someone to come out
      - I'm running late for my booking
      - Can I schedule a consultation
      - I'm calling to confirm my visit on Monday
      - What's the earliest slot you have
      - I can't make it on the day we agreed
      - I'd like to make a reservation
      - Could you fit me in some time this week
      - I want to set up a meeting
      - I need to see somebody as soon as possible
      - Can we do a later time instead
      - Are there any openings tomorrow morning
      - Put me down for ten o'clock on Tuesday
      - I missed my appointment and want to rebook
      - When is the engineer due to visit
      - I'd like to come in for a check-up
  hours_and_location:
    name: opening hours and directions
    key: "9"
    keywords: [opening hours, directions, parking]
    examples:
      - What time do you open
      - Are you open on Sundays
      - Where are you located
      - What's your address
      - How late are you open tonight
      - How do I get to your office from the station
      - Is there anywhere to park
      - Are you closed for the holidays
      - Where's my nearest branch
      - What are your business hours
      - When does the shop shut
      - Do you have a store near me
      - Which bus stops near you
      - Is the building wheelchair accessible
      - Are you open right now
      - What time do you close on weekdays
      - Can I come round at the weekend, will anyone be in
      - How do I find you
      - Is there a car park for customers
      - What street are you on
      - Do you close for lunch
  operator:
    name: a person
    key: "0"
    keywords: [operator, agent, representative, receptionist]
    examples:
      - I want to speak to a person
      - Can I talk to a real human being
      - Put me through to somebody
      - Get me an agent please
      - I don't want to talk to a machine
      - Customer service
      - I'd like to speak to the manager
      - I want to make a complaint
      - Connect me to the front desk
      - Is there a live person I can talk to
      - Transfer me to a member of staff
      - Let me speak to your supervisor
      - Could somebody call me back
      - None of these options, I need someone to help me
      - Can I speak to someone
      - I'm sick of this robot
      - I need to talk to an adviser
      - Is a colleague available to take my call
      - Put me through to reception
      - I want to complain about how I was treated
      - Human please
