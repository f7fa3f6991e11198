"""Writing into a folder that a user, or another command, may also be using."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from facade.errors import FacadeError
from facade.files import write_text

RECORD = ".written.json"  # each of our files with its digest, or with null while it may change


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder ends, however that happens."""
    path = folder / ".facade.lock"
    try:
        held = FileLock(path).acquire(timeout=0)
    except Timeout:
        raise FacadeError(f"another facade command is writing into {folder}") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


def refuse_existing(folder: Path, names: Iterable[str | Path]) -> None:
    for path in (folder / name for name in names):
        if path.exists(follow_symlinks=False):
            raise FacadeError(f"{path} is in the way, and would be replaced; move it first")


@contextmanager
def rewriting(folder: Path, names: Collection[str], all_ours: bool = False) -> Iterator[None]:
    """Allow these files to be written, unless one is there that is not as we left it."""
    record = _read_record(folder)
    if not all_ours:
        ours = {name for name in names if record.get(name, "") in (None, _digest(folder / name))}
        refuse_existing(folder, (name for name in names if name not in ours))
    _write_record(folder, record | dict.fromkeys(names))
    try:
        yield
    finally:
        _write_record(folder, record | {name: _digest(folder / name) for name in names})


def _digest(path: Path) -> str:
    if not path.is_file():
        return "none"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_record(folder: Path) -> dict[str, str | None]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return {}


def _write_record(folder: Path, record: dict[str, str | None]) -> None:
    files = {name: digest for name, digest in record.items() if digest != "none"}
    write_text(folder / RECORD, json.dumps(files, indent=1))
