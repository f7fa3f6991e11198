"""One command at a time in a folder. The system frees the lock when its holder ends, or dies."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from facade.errors import FacadeError
from facade.files import read_json, write_json

LOCK, HOLDER = ".facade.lock", ".facade.holder"


@contextmanager
def locked(folder: Path, command: str) -> Iterator[None]:
    """`command` is what another one is told, such as `facade predict`."""
    try:
        held = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        who = read_json(folder / HOLDER).get("who", "another command")
        raise FacadeError(f"{folder} is in use by {who}; wait, or use another folder") from None
    with held:
        try:
            process = f"process {os.getpid()} on {socket.gethostname()}"
            since = time.strftime("%H:%M")
            write_json(folder / HOLDER, {"who": f"{command} ({process}, since {since})"})
            yield
        finally:
            for name in (HOLDER, LOCK):
                with suppress(OSError):
                    (folder / name).unlink()
