"""Which photos a command means, and what to call them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from facade.errors import FacadeError
from facade.files import digest, find_files, plain_name
from facade.images import PHOTO_SUFFIXES
from facade.results.hidden_files import RECORDS
from facade.results.ledger import Ledger


@dataclass(frozen=True)
class PhotoFile:
    path: Path
    name: str  # in the tables: its path below the folder that all the inputs share
    stem: str  # of its output files

    @cached_property
    def sha256(self) -> str:
        return digest(self.path)


def absolute(path: Path) -> Path:
    """Not resolved: a link is called by its own name, not by its target's."""
    return Path(os.path.normpath(path.expanduser().absolute()))


def find_photos(inputs: Sequence[Path]) -> list[PhotoFile]:
    inputs = [absolute(path) for path in inputs]
    paths: set[Path] = set()
    for path in inputs:
        if not path.exists():
            raise FacadeError(f"{path}: no such file or folder")
        found = _photos_below(path) if path.is_dir() else [path]
        if not found:
            raise FacadeError(f"{path} holds no photos ({', '.join(sorted(PHOTO_SUFFIXES))})")
        paths.update(found)
    return named_photos(paths, [path if path.is_dir() else path.parent for path in inputs])


def _photos_below(root: Path) -> list[Path]:
    """Less the pictures that we wrote ourselves, into any folder of results."""

    @cache
    def ledger(folder: Path) -> Ledger | None:
        is_results = folder.is_relative_to(root) and (folder / RECORDS).is_dir()
        return Ledger(folder) if is_results else None

    def is_ours(path: Path) -> bool:
        ledgers = filter(None, map(ledger, path.parents))
        return any(path.relative_to(each.folder).as_posix() in each for each in ledgers)

    others = [path for path in find_files(root, PHOTO_SUFFIXES) if not is_ours(path)]
    # One of ours that a shard has set aside since it was listed is in no ledger.
    return [path for path in others if path.exists(follow_symlinks=False)]


def named_photos(paths: Iterable[Path], folders: Sequence[Path]) -> list[PhotoFile]:
    root = os.path.commonpath(folders)
    # A name that is not valid text, as old archives leave them, is spelled out in escapes.
    names = {
        path: os.fsencode(path.relative_to(root).as_posix()).decode(errors="backslashreplace")
        for path in sorted(paths)
    }
    stems = Counter(plain_name(_stem(name)) for name in names.values())
    photos, taken = [], set()
    for path, name in names.items():
        stem = _stem(name)
        if stems[plain_name(stem)] > 1:  # a.jpg beside a.png
            stem += PurePosixPath(name).suffix.replace(".", "_")
            while plain_name(stem) in taken or plain_name(stem) in stems:
                stem += "_"
        taken.add(plain_name(stem))
        photos.append(PhotoFile(path, name, stem))
    return photos


def _stem(name: str) -> str:
    """It never ends as the frontal view of another photo's second wall does."""
    return re.sub(r"\.(wall\d+)$", r"_\1", name.removesuffix(PurePosixPath(name).suffix))
