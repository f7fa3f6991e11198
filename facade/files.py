"""Finding files, and writing them so that an interruption never leaves half of one."""

import hashlib
import json
import logging
import os
import platform
import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil
from dotenv import find_dotenv, load_dotenv

CONFIG, METRICS = "config.yaml", "metrics.json"  # in a run's folder; the second marks its end
PARTIAL = f".partial-{platform.node()}-"  # and then the id of the process that is writing


def _unreadable(error: OSError) -> None:
    if isinstance(error, PermissionError):
        logging.getLogger(__name__).warning("%s cannot be read, and is left out", error.filename)


def find_files(root: Path, endings: Iterable[str]) -> list[Path]:
    """Files at any depth whose name ends so, in any case. Hidden ones are skipped."""
    suffixes = tuple(endings)
    return sorted(
        folder / name
        for folder, names in _folders(root)
        for name in names
        if name.lower().endswith(suffixes) and not name.startswith(".")
    )


def _folders(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, with its files. Links come last, so that a folder keeps its own name."""
    visited: set[str] = set()
    tops = [root]
    for top in tops:
        for folder, subfolders, names in os.walk(top, onerror=_unreadable):
            real = os.path.realpath(folder)
            if real in visited:
                subfolders.clear()
                continue
            visited.add(real)
            subfolders[:] = sorted(s for s in subfolders if not s.startswith((".", "__MACOSX")))
            links = filter(Path.is_symlink, (Path(folder, name) for name in subfolders))
            tops += [link for link in links if not Path(real).is_relative_to(link.resolve())]
            yield Path(folder), names


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to, which takes the place of `path` once whole.

    Of several that write one path at once, the last to finish wins.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path.parent)
    partial = path.with_name(f"{PARTIAL}{os.getpid()}-{secrets.token_hex(4)}{path.suffix}")
    try:
        yield partial
        os.replace(partial, path)
    except OSError as error:
        if error.errno and str(error.filename) in ("None", str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        _remove(partial)


@cache  # once a folder is enough
def _remove_abandoned(folder: Path) -> None:
    """What processes on this machine were writing when they were killed."""
    for partial in folder.glob(f"{PARTIAL}*"):
        # This machine's name may be the start of another's, as gpu is of gpu-17.
        process = re.fullmatch(r"(\d+)-\w+(\..*)?", partial.name.removeprefix(PARTIAL))
        if process and not psutil.pid_exists(int(process[1])):
            _remove(partial)


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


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


def digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def read_json(path: Path) -> dict[str, Any]:
    """Empty for a file that is missing, or that a power cut left empty."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, NotADirectoryError, ValueError:
        return {}


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content))
