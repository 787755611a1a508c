"""Puts the assistant's dialogue on the line: its voice, its ears and its desk."""
