# Model-written and model-labelled requests and calls. None is an example in a routes file.
# `|` is a pause between two stretches of speech; `unsure` lists what no destination handles.
default:
  sales:
    - What would it set me back to get three of those
    - I'm looking to purchase a new laptop
    - We'd like an estimate for the whole building
    - Are there any special offers for students
    - I'm thinking of joining, what packages are there
    - Good afternoon.|My name is Ingrid Vos, from Vos and Daughters.|We're opening a second office and want prices for thirty licences.|It's ingrid at vos dot example.|Thursday is best.|No, that's it. Thank you, goodbye.
  billing:
    - I think I've been billed too much
    - I need to settle what I owe
    - What's this extra fifteen dollars you took in May
    - Can I pay in instalments
    - My card on the account has expired
    - hello yes this is tomasz wozniak um i'm ringing cause you took the money out twice|yes|six six one oh four|the third of may|okay|okay great|no that's all thank you bye
    - Hi.|Ahmed Saleh.|I don't understand my|latest bill.|Uh, 19 Canal Street.|Yes, I'll hold.|Oh, I see. Okay.|Have a good one.
  technical_support:
    - The router has died
    - Nothing loads when I click on it
    - My printer just shows a blinking light
    - The picture on my TV keeps freezing
    - I can't get the thing to sync with my phone
    - Hi there, how are you today?|I'm good, thanks. It's Bill Nakamura.|Well, since yesterday my connection has been cutting out every ten minutes.|Yes, I tried that.|It's 555 0199.|Any time after two.|Great, thanks so much. Bye now.
    - hi my name is grace lee i got the new box from you and it will not switch on at all thanks
  orders:
    - It was meant to come on Monday and there's no sign of it
    - Has my stuff been dispatched
    - Could you send the package to my work instead
    - The tracking page hasn't moved for days
    - When will I receive my sofa
    - Hello?|Oh hello, sorry, I didn't hear you.|This is Mrs. Adeyemi.|I'm still waiting for my parcel.|It's 7 7 2 0 1.|Flat 2, 14 Mill Road.|Tomorrow? That's wonderful.|No, nothing else. Bye bye.
    - yeah hi um i was wondering|where my|order has got to|sure it's under patel|p a t e l|alright cheers
  returns:
    - These shoes are too small and I'd like a bigger pair instead
    - I'd like to be reimbursed for the jacket
    - The vase came in pieces
    - How many days do I have to send things back
    - I got a blue one but I asked for red
    - Good morning. Lovely day, isn't it? My name is Oliver Brandt. I bought a kettle from you last week and I'd like to send it back. The order number is 4471. Yes, that's the right email. Thank you, you've been very kind. Goodbye.
    - hi this is mei|i want a re fund for the lamp|forty two dollars|the visa|okay thank you
  cancellations:
    - I no longer wish to be a member
    - Please discontinue my service
    - I want out of this contract
    - Stop my plan at the end of the month
    - I'd like to delete my account for good
    - Hello, my name is Carlos Ruiz.|I would like to counsel my subscription.|It's just too expensive for me.|No, thank you.|Yes, I'm sure.|The 30th is fine.|That's all.|You too, bye.
  account_access:
    - It says my passcode is incorrect
    - I can't get into my profile
    - Somebody else has been using my login
    - I never got the text with the code
    - I tried too many times and now it's blocked me
    - Hi, uh, this is Fatima.|Fine, thank you.|I forgot my pass word.|F, H, at mail dot example.|January 4th, 1990.|Okay, I got it.|No, that was all. Thanks, bye.
  appointments:
    - Is there any availability on Wednesday morning
    - I need to push my visit back a day
    - Can I come in and see someone tomorrow
    - I've forgotten when I'm booked in
    - Could I get a time with the consultant
    - hello my name is john murphy i would like to schedule an appointment|tuesday|um nine forty five a m|no that's it|thank you you too
    - Hi. I need to|move my appointment.|Kim. K, I, M.|Are you there?|Friday works.|What's the address again?|Okay, thanks. Bye.
  hours_and_location:
    - Until when can I drop by today
    - Whereabouts is your shop
    - Are you guys open over Easter
    - Where can I leave my car
    - What time do the doors close
    - Hi, my name's Lena Fischer.|I just wanted to know if you're open this Saturday.|Nine to five.|Okay.|No, that's all I needed.|Thank you. Bye.
  operator:
    - Is there an actual human there
    - Operator
    - I need to talk to whoever is in charge
    - Just let me speak with someone
    - Can you get me a staff member
    - Hello.|Hello?|No.|No, no.|I want to talk to a real person please.|Thank you.
  unsure:
    - What's the capital of Peru
    - How long should I boil an egg
    - Play some jazz
    - My cat has been sneezing
    - Who scored in the final
    - Translate good night into German
    - The quick brown fox jumps over the lazy dog
    - Please call Stella and ask her to bring these things with her
    - asdf qwer zxcv
    - Hiya
    - Good evening, how are you doing?
    - Hi, my name is Bill Jones.
    - Hello?|Hi, this is Anna Petrova.|Yes.|Can you hear me now?|Oh, never mind.|Thanks anyway, bye.
    - hey there|pretty good thanks|it's freezing out today|yeah|ha ha|alright then take it easy
    - Yes.|It's 8 8 4 1.|March the third.|That's it.|Cheers, bye.
bank:
  replace_card:
    - Somebody took my wallet with my Visa in it
    - The chip on my card is cracked
    - I've misplaced my bank card
    - Hello, this is Nora Quinn.|I left my card in a taxi and need another.|The debit one.|Yes, the same address.|How long will that take?|Okay. No, that's everything. Bye.
    - hi my name is bill ortega i lost my credit cart|credit|no thank you|bye
  check_balance:
    - What have I got in my current account
    - Tell me how much is in there
    - Am I overdrawn
    - Hi, I'm Wei Zhang.|Could you tell me my|balance, please?|Savings.|One hundred and twelve dollars, okay.|No, that's all.|Have a good day.
  schedule_appointment:
    - I'd like to sit down with a mortgage adviser
    - Could I get a time to see somebody on Monday
    - Can you pencil me in for next week
    - good morning this is ravi menon um i'd like to book a appointment please|thursday|eleven fifteen a m|at the downtown branch|nope that's it thanks
  get_branch_hours:
    - Until what time can I come by
    - Are you open on Christmas Eve
    - When do the doors open in the morning
    - Hey.|My name is Sofia Marino.|What are the ours of your local branch?|Nine thirty to five.|All right.|That's all, thanks.|You too.
  transfer_money:
    - Put three hundred from savings into checking
    - I want to send some cash to my son's account
    - Can you move my wages over to the joint account
    - Hi, this is Peter Novak.|I'd like to transfer some money.|From my savings account.|To my checking account.|Seventy five dollars.|No, that will be all.|Thanks, bye.
  reset_password:
    - The website says my credentials are wrong
    - I can't sign in on my phone
    - I need a new passcode for internet banking
    - hello uh my name is aisha khan and i need to re set my password|my phone number is two one two five five five zero one seven three|yes|okay got it|no thanks bye
  order_checks:
    - My checkbook is nearly empty
    - I'd like another box of cheques
    - Can I get more personal checks sent out
    - Hi. Tom Becker here.|I need a new check book.|It's 902 Elm Avenue.|Portland.|Maine, 04101.|Correct.|No, I'm good. Thank you.
  pay_bill:
    - I have to settle my cable bill
    - I owe the power company some money
    - Can I take care of my water bill over the phone
    - Hello, my name is Linda Park.|I want to pay|a bill.|Lakeside Energy.|The address is 55 Second Street, Dayton, Ohio, 45402.|A hundred and six dollars.|From my checking account.|No, that's all. Thank you.
  unsure:
    - Do you know a good plumber
    - Will it be sunny at the weekend
    - I want to book a flight to Rome
    - How do I reset my router
    - Who painted the Mona Lisa
    - Set an alarm for six
    - Hi, this is Bill.|Yes.|Oh, sorry, I think I dialled wrong.|Bye.
    - good morning|my name is james walker|one second|okay|thank you very much have a great day
