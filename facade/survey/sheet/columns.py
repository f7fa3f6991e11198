"""Which column of a sheet is which."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from facade.files import plain_name
from facade.survey.sheet import values

# A field of SheetRow, what reads its cells, and its other headings from the most telling down.
FIELDS: dict[str, tuple[Callable[[str, str], Any], tuple[str, ...]]] = {
    "width": (values.metres, ()),
    "height": (values.metres, ()),
    "building": (values.text, ("building id", "building name", "address")),
    "azimuth": (values.bearing, ("orientation", "facing", "aspect")),
    "part": (values.text, ()),
    "latitude": (values.latitude, ("lat", "gps latitude", "gpslatitude")),
    "longitude": (values.longitude, ("lon", "lng", "long", "gps longitude", "gpslongitude")),
    "heading": (values.bearing, ("camera heading", "compass angle")),
}
# A heading close to one of these is a slip. Those close to the others, such as heating, are not.
OFTEN_MISTYPED = ("width", "height", "building", "azimuth")
PHOTO_HEADINGS = (
    *("image", "photo", "picture", "filename", "file name", "file"),
    *("image name", "photo name", "image file", "photo file", "image path", "path"),
)
HEADINGS = {"image": PHOTO_HEADINGS} | {
    field: (field, *headings) for field, (_, headings) in FIELDS.items()
}


@dataclass(frozen=True)
class Column:
    index: int
    heading: str  # as typed
    name: str  # the heading without its unit, punctuation or a leading "facade"
    unit: str


def columns_of(cells: list[str]) -> list[Column]:
    return [Column(index, cell, *_name_and_unit(cell)) for index, cell in enumerate(cells)]


def _name_and_unit(heading: str) -> tuple[str, str]:
    """Width, width_m and "Facade width (m)" are one column."""
    words = re.findall(r"[^\W_]+|°", plain_name(heading))
    unit = words.pop() if words[1:] and words[-1] in values.UNITS else ""
    return re.sub(r"^(fa[cç]ade|wall) | in$", "", " ".join(words)), unit


def is_header(cells: list[str]) -> bool:
    names = {column.name for column in columns_of(cells)}
    return len(names - {""}) > 1 and not names.isdisjoint(PHOTO_HEADINGS)


def known_columns(columns: list[Column]) -> dict[str, Column]:
    """The column that gives the image, and that of each field that the sheet has."""
    names = [column.name for column in columns]
    known = {}
    for field, headings in HEADINGS.items():
        if name := next((heading for heading in headings if heading in names), None):
            if names.count(name) > 1:
                raise ValueError(f"two columns are called {name}")
            known[field] = columns[names.index(name)]
    if ("latitude" in known) != ("longitude" in known):
        raise ValueError("a position needs two columns, called latitude and longitude")
    absent = [field for field in OFTEN_MISTYPED if field not in known]
    for column in columns:
        if meant := difflib.get_close_matches(column.name, absent, n=1, cutoff=0.8):
            raise ValueError(f"if {column.heading!r} is the {meant[0]}, call it so")
    return known
