"""The one error that users are meant to see."""


class FacadeError(Exception):
    """Bad input or a failed run. The message is one line that names the cause."""
