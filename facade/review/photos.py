"""Finding a record's photo, and a copy of it that a browser can show."""

import io
from collections import defaultdict
from functools import lru_cache
from pathlib import Path, PurePosixPath

from PIL import Image

from facade.errors import FacadeError
from facade.files import digest, find_files, plain_name
from facade.images import PHOTO_SUFFIXES, open_image, resize, scaled, upright_pixels
from facade.results.record import Record
from facade.structures import Array, Size
from facade.survey.upright import turned

MISSING = (
    "The photo is no longer where it was. Start again with: facade review RESULTS --photos FOLDER"
)
CHANGED = "The photo has changed since it was measured. Run facade predict on it again."


class Photos:
    def __init__(self, results: Path, moved_to: Path | None) -> None:
        self.results = results
        self._moved: dict[str, list[Path]] = defaultdict(list)
        if moved_to and not moved_to.expanduser().is_dir():
            raise FacadeError(f"{moved_to}: no such folder")
        for path in find_files(moved_to.expanduser(), PHOTO_SUFFIXES) if moved_to else ():
            self._moved[plain_name(path.name)].append(path)

    def is_there(self, record: Record) -> bool:
        """A quick look, which does not read the file."""
        return bool(self._candidates(record))

    def path(self, record: Record) -> Path:
        """Of several with its name, the one that was measured."""
        return self._found(record) or self.results / record.photo.source

    def problem(self, record: Record) -> str:
        return "" if self._found(record) else CHANGED if self.is_there(record) else MISSING

    def pixels(self, record: Record, longest_side: int) -> Array:
        if not (path := self._found(record)):
            raise FacadeError(self.problem(record))
        size = record.findings.camera.size
        scale = min(longest_side / max(size), 1)
        with open_image(path) as image:
            image.draft("RGB", scaled(Size(*image.size[::-1]), scale)[::-1])
            pixels = turned(upright_pixels(image), record.findings.quarter_turns)
        return resize(pixels, scaled(size, scale))

    def _candidates(self, record: Record) -> list[Path]:
        moved = self._moved.get(plain_name(PurePosixPath(record.photo.name).name), [])
        return list(filter(Path.is_file, [self.results / record.photo.source, *moved]))

    def _found(self, record: Record) -> Path | None:
        paths, wanted = self._candidates(record), record.photo.sha256
        return next((p for p in paths if _digest(p, p.stat().st_mtime_ns) == wanted), None)


@lru_cache(4096)
def _digest(path: Path, _modified: int) -> str:
    return digest(path)


def encoded(pixels: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=88)
    return file.getvalue()
