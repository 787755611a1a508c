# A retail bank's phone line. Try it:
#   brogue route --routes examples/bank-routes.yaml --text "my card was stolen"
routes:
  replace_card:
    name: card replacement
    key: "1"
    examples:
      - I lost my debit card
      - I need a new credit card
      - My card was stolen, can you send me another one
      - I would like to replace my card
      - My card is damaged and does not work any more
      - Can I get a replacement card
      - I can't find my credit card anywhere
      - My card has expired and I need a new one
      - Please cancel my lost card and mail a new one
      - The cash machine kept my card
  check_balance:
    name: account balances
    key: "2"
    examples:
      - I would like to check my account balance
      - How much money do I have
      - What is the balance of my savings account
      - Can you tell me my checking balance
      - I want to know how much is left in my account
      - What's my current balance
      - I need to check my balance
      - How much do I have available in savings
      - Do I have enough funds in my account
      - Balance inquiry please
  schedule_appointment:
    name: appointments
    key: "3"
    examples:
      - I would like to schedule an appointment
      - Can I book a meeting with a banker
      - I need to make an appointment for Tuesday morning
      - I want to come in and see an adviser
      - Set up an appointment for me please
      - Is there a slot free to meet someone next week
      - I'd like to arrange a visit to talk to the manager
      - Can I move my appointment to another day
      - Book me in for Friday at three
      - I need an appointment
  get_branch_hours:
    name: branch hours
    key: "4"
    examples:
      - What are your branch hours
      - When is the local branch open
      - What time do you close today
      - I would like to know the opening hours
      - Are you open on Saturday
      - What time does the bank open
      - How late is my nearest branch open
      - Can you tell me the hours of the local branch
      - What are your business hours
      - Is the branch closed on holidays
  transfer_money:
    name: transfers
    key: "5"
    examples:
      - I would like to transfer money between my accounts
      - Move two hundred dollars from checking to savings
      - I need to make a transfer
      - Can you send money from my savings to my checking account
      - I want to transfer funds
      - I'd like to wire money to my sister
      - Please move some money to my other account
      - Transfer fifty dollars to savings
      - How do I send money to another account
      - I need to shift funds from one account to another
  reset_password:
    name: password resets
    key: "6"
    examples:
      - I would like to reset my password
      - I forgot my password
      - I can't log in to online banking
      - I'm locked out of my account
      - Can you send me a password reset link
      - I need to change my password
      - My password isn't working
      - Help me get a new password
      - I don't remember my login details
      - The app won't accept my password
  order_checks:
    name: check orders
    key: "7"
    examples:
      - I would like to order checks
      - I need a new checkbook
      - I have run out of checks
      - Can you mail me more checks
      - Please send a new cheque book to my address
      - I want to reorder checks
      - How do I get a new book of checks
      - I need some more blank checks
      - Order a checkbook for me please
      - I'm down to my last check
  pay_bill:
    name: bill payments
    key: "8"
    examples:
      - I would like to pay a bill
      - I need to pay my electric bill
      - Can you make a payment to the gas company
      - I want to pay my phone bill from my account
      - Help me pay an invoice
      - I have a bill that is due
      - Set up a bill payment please
      - Pay ninety dollars to the water company
      - I'm calling to make a payment on a bill
      - How do I pay my utility bill
