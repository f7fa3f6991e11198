"""Which photos a command means, and what to call them."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from facade.errors import FacadeError
from facade.files import find_files, plain_name
from facade.images import PHOTO_SUFFIXES


@dataclass(frozen=True)
class PhotoFile:
    path: Path
    name: str  # in the tables: its path below the folder that all the inputs share
    stem: str  # of its output files


def find_photos(inputs: Sequence[Path], is_output: Callable[[Path], bool]) -> list[PhotoFile]:
    # Not resolved: a link is called by its own name, not by its target's.
    inputs = [Path(os.path.normpath(path.expanduser().absolute())) for path in inputs]
    paths: set[Path] = set()
    for path in inputs:
        if not path.exists():
            raise FacadeError(f"{path}: no such file or folder")
        found = (
            [p for p in find_files(path, PHOTO_SUFFIXES) if not is_output(p)]
            if path.is_dir()
            else [path]
        )
        if not found:
            raise FacadeError(f"{path} holds no photos ({', '.join(sorted(PHOTO_SUFFIXES))})")
        paths.update(found)
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in inputs])
    # A name that is not valid text, as old archives leave them, is spelled out in escapes.
    names = {
        path: os.fsencode(path.relative_to(root).as_posix()).decode(errors="backslashreplace")
        for path in sorted(paths)
    }
    stems = Counter(plain_name(os.path.splitext(name)[0]) for name in names.values())  # noqa: PTH122
    photos, taken = [], set()
    for path, name in names.items():
        stem, suffix = os.path.splitext(name)  # noqa: PTH122
        if stems[plain_name(stem)] > 1:  # a.jpg beside a.png
            stem += suffix.replace(".", "_")
            while plain_name(stem) in taken or plain_name(stem) in stems:
                stem += "_"
        taken.add(plain_name(stem))
        photos.append(PhotoFile(path, name, stem))
    return photos
