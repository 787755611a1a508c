"""What the caller hears: shipped prompts, the user's recordings, and Piper with its cache."""
