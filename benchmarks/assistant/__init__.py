"""Measures the personal assistant. See docs/assistant.md."""
