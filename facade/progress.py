"""Showing how far a long job has come."""

import logging
import time
from collections.abc import Iterable, Iterator

import rich
from rich import progress

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 10


def track[T](items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """A bar on a terminal. Piped into a log, a line now and then."""
    if rich.get_console().is_terminal:
        yield from progress.track(items, description, total, transient=True)
        return
    reported = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() - reported >= SECONDS_BETWEEN_LINES:
            log.info("%s: %d of %d", description, done, total)
            reported = time.monotonic()
