"""SIP and RTP. aiosipua reads and writes the messages, and libsrtp encrypts the audio."""
