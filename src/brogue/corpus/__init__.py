"""Labelled recordings as people keep them, and splits by speaker."""
