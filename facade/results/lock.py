"""One command at a time in a folder. The system frees the lock when its holder ends, or dies."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from facade.errors import FacadeError
from facade.results.hidden_files import RECORDS, read_json, write_json


@contextmanager
def locked(folder: Path, command: str) -> Iterator[None]:
    """`command` is what another one is told, such as `facade predict`."""
    lock, holder = FileLock(folder / RECORDS / "lock"), folder / RECORDS / "holder"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = read_json(holder).get("who", "another command")
        raise FacadeError(f"{folder} is in use by {who}; wait, or choose another --out") from None
    try:
        process = f"process {os.getpid()} on {socket.gethostname()}"
        write_json(holder, {"who": f"{command} ({process}, since {time.strftime('%H:%M')})"})
        yield
    finally:
        holder.unlink(missing_ok=True)
        lock.release()
