"""What `predict` and `measure` are both asked for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from facade.errors import FacadeError
from facade.measure.given import Given, check_metres
from facade.results.formats import ALWAYS, BUILDINGS, FRONTAL, Format
from facade.results.record import Record
from facade.survey.photos import PhotoFile
from facade.survey.sheet import read_sheet


@dataclass(frozen=True)
class Request:
    out: Path
    formats: Sequence[Format] = ()
    rectify: bool = False
    width_m: float | None = None
    height_m: float | None = None
    storey_height_m: float | None = None
    facades: Path | None = None

    @property
    def outputs(self) -> set[str]:
        implied = {ALWAYS: True, FRONTAL: self.rectify, BUILDINGS: self.facades is not None}
        return {*self.formats, *(output for output, is_wanted in implied.items() if is_wanted)}

    def from_out(self, path: Path) -> str:
        """A path as records hold it, so that photos and results can be moved together."""
        return os.path.relpath(path.expanduser().resolve(), self.out.expanduser().resolve())


class Facts:
    """What the user says of each photo: in this command, or else in an earlier one."""

    def __init__(self, request: Request, photos: Sequence[PhotoFile]) -> None:
        check_metres("--width-m", request.width_m)
        check_metres("--height-m", request.height_m)
        check_metres("--storey-height-m", request.storey_height_m)
        self.storey_height_m = request.storey_height_m
        self.sheet = request.from_out(request.facades) if request.facades else None
        self.stated = _stated(request, [photo.name for photo in photos])
        has_metres = self.storey_height_m or any(given.has_size for given in self.stated.values())
        if Format.CITYJSON in request.formats and not has_metres:
            raise FacadeError(
                "--format cityjson needs metres: give --width-m, --storey-height-m, "
                "or sizes in --facades"
            )

    def of(self, name: str, earlier: Record | None) -> tuple[Given, str | None]:
        """With the sheet that said it. A sheet that no longer has a photo's row takes it back."""
        given, sheet = self.stated.get(name, Given()), self.sheet if name in self.stated else None
        if earlier and name not in self.stated and not (self.sheet and earlier.sheet == self.sheet):
            given, sheet = earlier.given, earlier.sheet
        storey_height = self.storey_height_m or (earlier.given.storey_height_m if earlier else None)
        return replace(given, storey_height_m=storey_height), sheet


def _stated(request: Request, names: list[str]) -> dict[str, Given]:
    if request.width_m or request.height_m:
        if len(names) > 1 or request.facades:
            raise FacadeError(
                "--width-m and --height-m are for one photo; for several, use --facades alone"
            )
        return {names[0]: Given(request.width_m, request.height_m)}
    rows = read_sheet(request.facades, names) if request.facades else {}
    return {
        name: Given(row.width, row.height, None, row.building, row.azimuth, row.other)
        for name, row in rows.items()
    }
