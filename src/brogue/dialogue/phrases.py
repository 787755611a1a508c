"""The router's fixed prompts, by name. These words ship rendered."""

PHRASES = {
    "recording_notice": "This call may be recorded.",
    "greeting": "Hello. How can I help?",
    "no_speech": "Sorry, I didn't hear anything. What are you calling about?",
    "rephrase": "Sorry, I didn't get that. Could you say it another way?",
    "wrong_key": "Sorry, that key isn't in use. What are you calling about?",
    "is_it": "Is that about",
    "or": "or",
    "or_press": "You can also press one for the first, or two for the second.",
    "transfer_to": "Putting you through to",
    "transfer": "Putting you through.",
    "person": "I'll pass you to someone who can help.",
    "transfer_failed": "Sorry, I couldn't put you through.",
    "closed": "Sorry, we're closed at the moment.",
    "busy": "All our lines are busy.",
    "voicemail": "Please leave a message after the tone. Then hang up, or press any key.",
    "message_saved": "Thank you. Your message has been saved.",
    "nobody": "Please try again later.",
    "goodbye": "Goodbye.",
}
