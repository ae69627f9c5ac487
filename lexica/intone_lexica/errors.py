"""The one error that users are meant to see."""


class IntoneError(ValueError):
    """Bad input or a bad option. The message is one line that names the cause."""
