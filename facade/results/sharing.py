"""Who may write into a folder of results: one command, or the different shards of one."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from facade.errors import FacadeError
from facade.locking import locked
from facade.results.hidden_files import RECORDS

MAX_SHARDS = 100_000


@dataclass(frozen=True)
class Shard:
    number: int  # from 1
    count: int

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
        if not (found and 1 <= int(found[1]) <= int(found[2]) <= MAX_SHARDS):
            raise FacadeError(
                f"--shard is K/N, with K from 1 to N and N up to {MAX_SHARDS}; {text} is not"
            )
        return cls(int(found[1]), int(found[2]))

    def takes(self, name: str) -> bool:
        """By a photo's name alone, so that adding photos moves none to another shard."""
        hashed = int.from_bytes(hashlib.sha256(name.encode()).digest())
        return hashed % self.count == self.number - 1

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"


@contextmanager
def held_whole(folder: Path, command: str) -> Iterator[None]:
    with locked(folder, command):
        if running := running_shard(folder):
            raise in_use(folder, running)
        yield


def turn(folder: Path) -> AbstractContextManager[object]:
    """Shards wait for one another before they change what is not theirs alone."""
    return FileLock(_locks(folder) / "turn")


def hold_shard(folder: Path, shard: Shard) -> AbstractContextManager[object]:
    """To be taken while the whole folder is locked."""
    if (other := running_shard(folder)) and other.count != shard.count:
        raise in_use(folder, other)
    try:
        return FileLock(_locks(folder) / f"{shard.number}-of-{shard.count}").acquire(blocking=False)
    except Timeout:
        raise in_use(folder, shard) from None


def running_shard(folder: Path) -> Shard | None:
    """Any one, since all have the same count. To be asked while the whole folder is locked."""
    for path in sorted(_locks(folder).glob("[0-9]*-of-*[0-9]")):
        if _is_held(path):
            return Shard.parse(path.name.replace("-of-", "/"))
        path.unlink(missing_ok=True)  # or each shard would try the locks of all that have ended
    return None


def in_use(folder: Path, shard: Shard, how: str = "") -> FacadeError:
    return FacadeError(
        f"{folder} is in use by facade predict --shard {shard}{how}; wait, or use another folder"
    )


def _locks(folder: Path) -> Path:
    return folder / RECORDS / "shards"


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path).acquire(blocking=False):
            return False
    except Timeout:
        return True
