"""Many inputs: finding them, and working through them in order."""
