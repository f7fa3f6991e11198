"""From a sheet's cells to what it says of each photo."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from facade.errors import FacadeError
from facade.files import plain_name
from facade.survey.sheet.cells import Table, possible_tables
from facade.survey.sheet.columns import FIELDS, Column, columns_of, is_header, known_columns
from facade.survey.sheet.photo_names import PhotoNames

log = logging.getLogger(__name__)

LISTED = 5  # rows that a note names


@dataclass(frozen=True)
class SheetRow:
    """What the user knows of one photo's main wall. A new field needs a line in FIELDS."""

    width: float | None = None  # metres
    height: float | None = None
    building: str = ""
    azimuth: float | None = None  # where the wall faces, in degrees clockwise from north
    other: dict[str, str] = field(default_factory=dict)  # the user's own columns, by heading
    part: str = ""  # of a side that several photos show
    latitude: float | None = None  # of the camera
    longitude: float | None = None
    heading: float | None = None  # where the camera looks, from true north

    def __post_init__(self) -> None:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("a position needs both a latitude and a longitude")

    @property
    def position(self) -> tuple[float, float] | None:
        if self.latitude is None or self.longitude is None:
            return None
        return self.latitude, self.longitude


def read_sheet(path: Path, photo_names: Iterable[str]) -> dict[str, SheetRow]:
    """By the name of the photo that each row means."""
    header, table = _headed_table(path.expanduser())
    try:
        layout = _Layout(header)
        rows, places = _rows(table, layout, PhotoNames(photo_names))
    except ValueError as error:
        raise FacadeError(f"{path}, {error}") from error
    if not rows:
        raise FacadeError(f"{path} has no rows below its headings")
    for note in layout.notes():
        log.warning("%s: %s", path, note)
    unplaced = [f"{places[photo]} ({photo})" for photo, row in rows.items() if not row.building]
    if unplaced and "building" in layout.known:
        more = f" and {len(unplaced) - LISTED} more" if unplaced[LISTED:] else ""
        log.warning("%s: the building is empty in %s%s", path, ", ".join(unplaced[:LISTED]), more)
    return rows


def _headed_table(path: Path) -> tuple[list[str], Table]:
    """The headings, and the rows below them. There may be a title above."""
    for table in possible_tables(path):
        with suppress(ValueError):  # split at the wrong delimiter
            if header := next((cells for _, cells in table if is_header(cells)), None):
                return header, table
    raise FacadeError(f"{path}: the columns must be image, and any of {', '.join(FIELDS)}")


class _Layout:
    """What a sheet's headings say of the cells below them."""

    def __init__(self, header: list[str]) -> None:
        self.header = header
        columns = [column for column in columns_of(header) if column.heading]
        self.known = known_columns(columns)
        self.other = [column for column in columns if column not in self.known.values()]

    def notes(self) -> Iterable[str]:
        for name, column in self.known.items():
            if column.name != name:
                yield f"the column {column.heading!r} is read as the {name}"
        if headings := ", ".join(repr(column.heading) for column in self.other):
            yield f"columns that are not understood, and are only copied: {headings}"

    def read(self, cells: list[str]) -> tuple[str, SheetRow]:
        """A row's cell for the image, and the rest."""
        if any(cells[len(self.header) :]):
            raise ValueError("more cells than columns; is there a comma outside quotes?")
        cells = cells + [""] * len(self.header)
        fields = {
            name: _value(name, column, cells[column.index])
            for name, column in self.known.items()
            if name in FIELDS and cells[column.index]
        }
        other = {column.heading: cells[column.index] for column in self.other}
        return cells[self.known["image"].index], SheetRow(**fields, other=other)


def _value(name: str, column: Column, cell: str) -> Any:
    read, _ = FIELDS[name]
    try:
        return read(cell, column.unit)
    except ValueError as error:
        raise ValueError(f"the {name} {cell!r} {error}") from error


def _rows(
    table: Table, layout: _Layout, photos: PhotoNames
) -> tuple[dict[str, SheetRow], dict[str, str]]:
    """Each photo's row, and where in the sheet it stands."""
    rows: dict[str, SheetRow] = {}
    places: dict[str, str] = {}
    buildings: dict[str, str] = {}  # the first spelling of each
    for place, cells in table:
        if not any(cells) or cells == layout.header:
            continue
        try:
            image, row = layout.read(cells)
            photo = photos.meant_by(image)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error
        row = replace(row, building=buildings.setdefault(plain_name(row.building), row.building))
        places.setdefault(photo, place)
        if rows.setdefault(photo, row) != row:
            raise ValueError(f"{place}: {photo} has a row already, in {places[photo]}")
    return rows, places
