"""The assistant's part of a server: its endpoints, and its reminders."""
