"""Finding files, and writing them so that an interruption never leaves half of one."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dotenv import find_dotenv, load_dotenv

CONFIG, METRICS = "config.yaml", "metrics.json"  # in a run's folder; the second marks its end


def _unreadable(error: OSError) -> None:
    if isinstance(error, PermissionError):
        logging.getLogger(__name__).warning("%s cannot be read, and is left out", error.filename)


def find_files(root: Path, endings: Iterable[str]) -> list[Path]:
    """Files at any depth whose name ends so, in any case. Hidden ones are skipped."""
    found = []
    for folder, subfolders, names in os.walk(root, onerror=_unreadable, followlinks=True):
        here = Path(folder).resolve()
        subfolders[:] = [
            name
            for name in subfolders
            if not name.startswith((".", "__MACOSX"))
            and not here.is_relative_to((here / name).resolve())  # a link back up never ends
        ]
        found += [
            Path(folder, name)
            for name in names
            if name.lower().endswith(tuple(endings)) and not name.startswith(".")
        ]
    return sorted(found)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.stem}.partial{path.suffix}")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def read_dotenv() -> None:
    load_dotenv(find_dotenv(usecwd=True), encoding="utf-8-sig")


def plain_name(name: str) -> str:
    """For comparing names: file systems differ on case, and on how to spell an accent."""
    return unicodedata.normalize("NFC", name).casefold()
