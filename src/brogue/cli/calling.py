"""The options of `call`."""

from argparse import _SubParsersAction


def add_commands(commands: _SubParsersAction) -> None:
    pass
