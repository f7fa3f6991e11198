"""What people have corrected, in `.records/corrections`. No run moves or rewrites these files."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from facade.errors import FacadeError
from facade.files import digest, replacing, write_bytes
from facade.results.drawing import Drawing
from facade.results.hidden_files import RECORDS, file_name
from facade.results.record import Findings, Record
from facade.structures import scaling


@dataclass(frozen=True)
class Correction:
    """All of one photo, so that its figures stay the same whatever weights come later."""

    name: str
    sha256: str  # of the photo that it was drawn on
    drawing: Drawing
    background: Findings  # all but the walls and objects: the lens, the edges, what is hidden

    @classmethod
    def of(cls, record: Record, drawing: Drawing) -> Correction:
        background = replace(record.findings, walls=[], objects=[], class_map=None)
        return cls(record.photo.name, record.photo.sha256, drawing, background)

    def fitted(self, record: Record) -> Correction:
        """To the photo as it is now."""
        if self.sha256 == record.photo.sha256:
            return self
        stretch = scaling(self.background.camera.size, record.findings.camera.size)
        return Correction.of(record, self.drawing.carried_over(stretch))


AS_JSON = TypeAdapter(Correction)


class Corrections:
    """A revision names what a photo's file holds, and is empty where it has none."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / RECORDS / "corrections"

    def __iter__(self) -> Iterator[Correction]:
        return (_parsed(path, path.read_bytes()) for path in sorted(self.path.glob("[!.]*.json")))

    def revision(self, name: str) -> str:
        return digest(self._path(name))

    def read(self, name: str) -> tuple[Correction | None, str]:
        """With its revision."""
        try:
            content = self._path(name).read_bytes()
        except FileNotFoundError:
            return None, ""
        return _parsed(self._path(name), content), hashlib.sha256(content).hexdigest()

    def save(self, correction: Correction) -> None:
        with replacing(self._path(correction.name)) as partial, partial.open("wb") as file:
            file.write(AS_JSON.dump_json(correction))
            file.flush()
            os.fsync(file.fileno())  # unlike a record, it could not be made again

    def copy(self, names: Iterable[str], target: Corrections) -> None:
        for path in filter(Path.exists, map(self._path, names)):
            write_bytes(target.path / path.name, path.read_bytes())

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.path / file_name(name)


def _parsed(path: Path, content: bytes) -> Correction:
    try:
        return AS_JSON.validate_json(content)
    except ValidationError:
        raise FacadeError(f"the correction in {path} is damaged; restore or remove it") from None
