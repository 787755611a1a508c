"""What a server remembers, in SQLite or PostgreSQL: calls, corrections and shared state."""
