"""The recipes of the models that ship with brogue: `python -m brogue.lab.bundled`."""
