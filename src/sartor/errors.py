"""The one exception that users are meant to see."""


class SartorError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause and place."""
