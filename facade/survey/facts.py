"""What the user says of each photo, in options, a sheet or a map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from facade.errors import FacadeError
from facade.measure.given import Given, check_metres
from facade.results.formats import MODELS
from facade.results.record import Record
from facade.results.store import Store
from facade.survey.footprints import Footprints
from facade.survey.photos import PhotoFile
from facade.survey.request import Request
from facade.survey.sheet import SheetRow, read_sheet
from facade.survey.tags import read_tags


class Stated(NamedTuple):
    given: Given
    sheet: str | None  # the one that said it


class Facts:
    """Those of this command, or else of an earlier one."""

    def __init__(self, request: Request, photos: Sequence[PhotoFile]) -> None:
        check_metres("--width-m", request.width_m)
        check_metres("--height-m", request.height_m)
        check_metres("--storey-height-m", request.storey_height_m)
        self.storey_height_m = request.storey_height_m
        self.sheet = request.from_out(request.facades) if request.facades else None
        self.stated = _stated(request, [photo.name for photo in photos])
        self.footprints = Footprints(request.footprints) if request.footprints else None
        sizes = request.width_m, request.height_m, request.storey_height_m
        models = MODELS.intersection(request.formats)
        has_sizes = any([*sizes, request.facades, request.footprints])
        if models and not (has_sizes or any(Store(request.out).corrections)):
            raise FacadeError(
                f"--format {min(models)} needs metres: give --footprints, --width-m, "
                "--storey-height-m, or sizes in --facades"
            )

    def of(self, photo: PhotoFile, earlier: Record | None) -> Stated:
        """A sheet that no longer has a photo's row takes it back."""
        name, before = photo.name, earlier.given if earlier else Given()
        given, sheet = self.stated.get(name, Given()), self.sheet if name in self.stated else None
        if earlier and name not in self.stated and not (self.sheet and earlier.sheet == self.sheet):
            given, sheet = before, earlier.sheet
        footprints = before.footprints
        if self.footprints:
            position = given.position or read_tags(photo.path).position
            footprints = self.footprints.for_photo(position, given.building)
        storey_height = self.storey_height_m or before.storey_height_m
        return Stated(replace(given, storey_height_m=storey_height, footprints=footprints), sheet)


def _stated(request: Request, names: list[str]) -> dict[str, Given]:
    if request.width_m or request.height_m:
        if len(names) > 1 or request.facades:
            raise FacadeError(
                "--width-m and --height-m are for one photo; for several, use --facades alone"
            )
        return {names[0]: Given(request.width_m, request.height_m)}
    rows = read_sheet(request.facades, names) if request.facades else {}
    return {name: _given(row) for name, row in rows.items()}


def _given(row: SheetRow) -> Given:
    return Given(
        width_m=row.width,
        height_m=row.height,
        building=row.building,
        azimuth=row.azimuth,
        part=row.part,
        position=row.position,
        heading=row.heading,
        other=row.other,
    )
