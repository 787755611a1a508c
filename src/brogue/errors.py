"""The one exception that users are meant to see."""


class BrogueError(Exception):
    """A problem that the user can fix. Its message is one line with the cause and the remedy."""
