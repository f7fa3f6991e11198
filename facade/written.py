"""Writing into a folder that a user may also be using."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from facade.errors import FacadeError
from facade.files import digest, read_json, write_json

RECORD = ".written.json"  # each of our files with its digest, or with null while it may change


def refuse_existing(folder: Path, names: Iterable[str | Path]) -> None:
    for path in (folder / name for name in names):
        if path.exists(follow_symlinks=False):
            raise FacadeError(f"{path} is in the way, and would be replaced; move it first")


@contextmanager
def rewriting(folder: Path, names: Collection[str], all_ours: bool = False) -> Iterator[None]:
    """Allow these files to be written, unless one is there that is not as we left it."""
    record = read_json(folder / RECORD)
    if not all_ours:
        ours = {
            name for name in names if record.get(name, "unknown") in (None, digest(folder / name))
        }
        refuse_existing(folder, (name for name in names if name not in ours))
    _write_record(folder, record | dict.fromkeys(names))
    try:
        yield
    finally:
        _write_record(folder, record | {name: digest(folder / name) for name in names})


def _write_record(folder: Path, record: dict[str, str | None]) -> None:
    files = {name: content for name, content in record.items() if content != ""}
    write_json(folder / RECORD, files)
