"""A call router for callers with accents."""
