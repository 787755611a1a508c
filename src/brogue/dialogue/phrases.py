"""The router's fixed prompts, by name. These words ship rendered."""

PHRASES = {
    "recording_notice": "This call may be recorded.",
    "greeting": "Hello. How can I help?",
    "no_speech": "Sorry, I didn't hear anything.",
    "what_about": "What are you calling about?",
    "rephrase": "Sorry. Could you say that another way?",
    "wrong_key": "Sorry, that key isn't in use.",
    "is_it": "Is that about",
    "or": "or is it",
    "for": "If you want",
    "transfer_to": "Putting you through to",
    "transfer": "Putting you through.",
    "person": "I'll pass you to someone who can help.",
    "transfer_failed": "Sorry, I couldn't put you through.",
    "closed": "Sorry, we're closed at the moment.",
    "voicemail": "Please leave a message after the tone.",
    "message_saved": "Your message has been saved.",
    "nobody": "Please try again later.",
    "goodbye": "Thank you for calling, and goodbye.",
}
