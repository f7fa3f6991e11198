"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class FacadeError(Exception):
    """Bad input or a failed run. The message is one line that names the cause."""


def report(error: Exception) -> None:
    print("error:", *str(error).split(), file=sys.stderr)


@contextmanager
def exit_on_error() -> Iterator[None]:
    """For commands: bad input, a full disk or a denied path end in one line, not a traceback."""
    try:
        yield
    except (FacadeError, OSError) as error:
        report(error)
        sys.exit(1)
