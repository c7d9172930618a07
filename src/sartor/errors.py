"""The exceptions that users are meant to see."""


class SartorError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause and place."""


class NoModelError(SartorError):
    """No model was named, and no default one can be had."""
