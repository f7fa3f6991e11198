"""Ending soon after Ctrl-C."""

import atexit
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 128 + signal.SIGINT


@contextmanager
def quick_interrupt() -> Iterator[None]:
    """The command tidies up as usual, but Python does not spend a second unloading torch."""

    def interrupt(*_: object) -> None:
        atexit.register(os._exit, INTERRUPTED)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
