"""Reading audio, the telephone channel, voice activity and acoustic features."""
