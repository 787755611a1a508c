# What callers ask of the assistant. "Sam" stands for any contact's name.
routes:
  messages:
    keywords: [messages, voicemail, voicemails, urgent, called, rang, phoned, inbox]
    examples:
      - did Sam leave a message
      - any messages from Sam last Friday
      - do I have any messages
      - play my messages
      - read my new messages
      - has anybody left a message today
      - did Sam call me on Thursday
      - has Sam tried to reach me
      - did anyone ring while I was out
      - who has been calling me
      - who phoned this afternoon
      - what did Sam have to say
      - what was Sam calling about
      - is there any word from Sam
      - I was expecting a call from the bank
      - did the school get back to me
      - urgent messages only
      - is there something important I should hear
      - give me the high priority ones
      - let me listen to the most recent one
      - look for a message about the rent
      - has anyone talked about the holiday
      - did Sam mention the keys
      - anything about the delivery
      - go through my voicemail from last month
      - what's in my inbox
      - how many people called yesterday
      - any missed calls
      - messages from clients
      - did any strangers phone
      - what did I miss
      - anything new
      - something from Sam yesterday
      - what arrived on Saturday
      - Sam's messages please
  agenda:
    keywords: [calendar, diary, agenda, where, when]
    examples:
      - what do I have on Monday
      - what appointments do I have this week
      - read me my calendar for tomorrow
      - what's my schedule like today
      - what are my plans for Saturday
      - is anything booked for the twelfth
      - do I have a meeting tomorrow morning
      - what is coming up
      - what's next
      - what does my week look like
      - what's on tonight
      - go over Wednesday's agenda
      - when is the board meeting
      - when's my next physio
      - what time do I have to be at the doctor's
      - what time does the concert start
      - how long is the workshop
      - when does the interview end
      - which day is the wedding
      - where is the conference
      - what's the address for the viewing
      - when am I meeting Sam
      - do I have an appointment with Sam
      - am I due to see Sam on Friday
      - who am I meeting at four
      - what's the note on the interview
      - read the details of tomorrow's workshop
      - is there something I have to prepare for the audit
      - what should I take to the clinic
      - is there tennis on Sunday
      - what was on my calendar last Monday
      - what's my last appointment today
      - how many meetings are there on Thursday
      - when is my appointment
      - anything tomorrow
      - what have I got at five
  free:
    keywords: [free, busy, available, availability]
    examples:
      - am I free on Monday at three
      - is he free tomorrow afternoon
      - is she available on Thursday
      - is Sam busy at ten
      - am I busy this evening
      - do I have a gap at eleven
      - have I got a spare hour on Tuesday
      - does he have any time on Friday
      - when is she free next week
      - when am I free tomorrow
      - is the morning open
      - is two o'clock taken
      - is my afternoon empty
      - does Wednesday at five suit
      - can I do Monday at nine
      - is there room for a meeting at one
      - am I booked up on the ninth
      - would tomorrow at six be possible
      - am I occupied on Sunday evening
      - what is his availability
  book:
    examples:
      - book an appointment for Monday at ten
      - I'd like to make an appointment
      - can I book a slot tomorrow at three
      - schedule a meeting with Sam on Friday at two
      - put the dentist in my calendar for the twelfth at nine
      - add dinner with Sam on Saturday at eight
      - set up a call on Tuesday morning
      - could I come and see him on Thursday
      - I want to arrange a meeting
      - pencil in tennis for Sunday at four
      - block out Friday from two to four
      - I need an appointment next week
      - create a new event
      - reserve half an hour tomorrow
  move:
    examples:
      - move my appointment to Friday
      - I need to reschedule
      - can we change the meeting to three o'clock
      - push the dentist back to next week
      - postpone lunch with Sam until Monday
      - shift tomorrow's review to the afternoon
      - could I come at another time instead
      - bring the interview forward to ten
      - I'd like to change my booking
      - rearrange Thursday's visit
  cancel:
    examples:
      - cancel my appointment
      - cancel the dentist on Monday
      - I can't make it tomorrow
      - call off the meeting with Sam
      - take tennis off my calendar
      - delete Friday's lunch
      - remove the three o'clock
      - I won't be coming to my appointment
      - scrap the review
      - I want to cancel my booking
  leave_note:
    examples:
      - leave a note for Sam
      - I want to leave Sam a note
      - take a note for Sam
      - if Sam calls tell him I'm running late
      - let Sam know that the parcel has come
      - record a note for the family
      - new note
      - pass something on to Sam when she rings
      - leave a message for Sam
  notes:
    examples:
      - what notes have I left
      - did Sam get my note
      - has my note been delivered
      - which notes are still waiting
      - read my notes for Sam
      - did he leave a message for me
      - is there a note for me
      - did she leave me any instructions
      - are there undelivered notes
  reach:
    examples:
      - I want to talk to my father
      - can I speak to Sam please
      - is Sam there
      - is my mum around
      - put me through to him
      - I'm trying to reach Sam
      - I'm calling for Mrs Smith
      - could I have a word with her
      - I need to speak with the owner
      - is he at home
      - I'm looking for my brother
      - get me Dad
      - I'm calling about the quote you sent
      - this is the pharmacy ringing about your order
  leave_message:
    examples:
      - I'd like to leave a message
      - can you take a message
      - can I leave him a voicemail
      - please ask her to call me back
      - could you pass on a message
      - let me record something
      - just have him ring me
  acknowledge:
    examples:
      - acknowledge the urgent messages
      - stop reminding me
      - mark the urgent ones as done
      - I have dealt with that
      - no more reminders
      - clear the urgent flag
      - dismiss the reminder about Sam
  help:
    examples:
      - what can you do
      - help
      - what are my options
      - how does this work
      - what can I ask you
