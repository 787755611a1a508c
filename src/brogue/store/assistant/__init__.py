"""The assistant's contacts, PINs, voices, messages, notes and calendar."""
