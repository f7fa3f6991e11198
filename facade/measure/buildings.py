"""The spreadsheet of facades, and each building's ratios to the four points of the compass."""

import csv
import difflib
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from facade.errors import FacadeError
from facade.files import plain_name
from facade.measure.survey import check_metres

SIDES = ("north", "east", "south", "west")
COLUMNS = ("image", "width", "height", "building", "azimuth")
_POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
BEARINGS = {
    spelling: 45.0 * number
    for number, names in enumerate(
        zip(_POINTS, ("n", "ne", "e", "se", "s", "sw", "w", "nw"), strict=True)
    )
    for spelling in names
}
BUILDING_COLUMNS = ["building", *SIDES, *(f"{side}_wall_m2" for side in SIDES), "facades", "note"]


@dataclass(frozen=True)
class Known:
    """What the user knows of one facade."""

    width: float | None = None
    height: float | None = None
    building: str = ""
    azimuth: float | None = None  # where the facade faces, in degrees clockwise from north


def read_facades(path: Path, photos: Sequence[str]) -> dict[str, Known]:
    """By the name of the photo that each row means."""
    try:
        text = path.read_text("utf-8-sig").lstrip()
    except UnicodeDecodeError as error:
        raise FacadeError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from error
    text = re.sub(r"\Asep=.\s*", "", text)  # Excel's hint
    top = re.search(r'(?im)^(.*[,;\t])?[ "]*image\b.*', text)  # there may be a title above it
    delimiter = max(",;\t", key=(top[0] if top else text).count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    spellings = _spellings(photos)
    facades: dict[str, Known] = {}
    try:
        rows = ([cell.strip() for cell in row] for row in reader if any(map(str.strip, row)))
        header = _header(next((row for row in rows if "image" in map(str.lower, row)), []))
        for row in rows:
            if any(row[len(header) :]):
                raise FacadeError("more cells than columns; is there a comma outside quotes?")
            cells = dict(zip(header, row, strict=False))
            photo = _photo(cells.get("image", ""), spellings)
            if photo in facades:
                raise FacadeError(f"{photo} has a row already")
            width, height = (_metres(key, cells.get(key)) for key in ("width", "height"))
            facades[photo] = Known(
                width,
                height,
                " ".join(cells.get("building", "").split()),
                _azimuth(cells.get("azimuth")),
            )
    except (FacadeError, csv.Error) as error:
        raise FacadeError(f"{path}, line {max(reader.line_num, 1)}: {error}") from error
    return facades


def _header(cells: list[str]) -> list[str]:
    """Width, width_m and "Width (m)" are one column. The user's other columns are passed over."""
    unit = r"[\s_(\[]+(m|metres|meters|deg|degrees|°)[)\]]?$"
    header = [re.sub(unit, "", cell.lower()) for cell in cells]
    for cell, name in zip(cells, header, strict=True):
        absent = [column for column in COLUMNS if column not in header]
        if name not in COLUMNS and (meant := difflib.get_close_matches(name, absent, 1, 0.65)):
            raise FacadeError(f"if {cell!r} is the {meant[0]}, call it so; sizes are in metres")
        if name in COLUMNS and header.count(name) > 1:
            raise FacadeError(f"two columns are called {name}")
    if "image" not in header or not set(COLUMNS[1:]) & set(header):
        raise FacadeError(f"the columns must be image, and any of {', '.join(COLUMNS[1:])}")
    return header


def _spellings(photos: Sequence[str]) -> dict[str, list[str]]:
    """The photos that each tail of a path may mean, with or without its extension."""
    spellings = defaultdict(list)
    for photo in photos:
        parts = PurePosixPath(plain_name(photo)).parts
        for start in range(len(parts)):
            tail = PurePosixPath(*parts[start:])
            for spelling in {str(tail), str(tail.with_suffix(""))}:
                spellings[spelling].append(photo)
    return spellings


def _photo(cell: str, spellings: dict[str, list[str]]) -> str:
    for typed in (cell, cell.removeprefix("'")):  # summary.csv guards some names with a quote
        parts = PurePosixPath(plain_name(typed).replace("\\", "/")).parts
        for start in range(len(parts)):
            tail = "/".join(parts[start:])
            photos = spellings.get(tail, [])
            exact = [p for p in photos if p == typed] or [
                p for p in photos if plain_name(p) == tail
            ]
            # Folders that we do not know are dropped only above a photo's whole name.
            if len(meant := exact or (photos if start == 0 else [])) > 1:
                raise FacadeError(f"{cell} may be {meant[0]} or {meant[1]}")
            if meant:
                return meant[0]
    raise FacadeError(f"{cell!r} is not among the photos")


def _number(key: str, cell: str, unit: str) -> float:
    digits = re.sub(rf"\s*({unit})$", "", cell.lower())
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise FacadeError(f"the {key} {cell} may hold a decimal comma or a thousands mark")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", digits):
        raise FacadeError(f"the {key} {cell!r} is not a number")
    return float(digits.replace(",", "."))


def _metres(key: str, cell: str | None) -> float | None:
    value = _number(key, cell, "m") if cell else None
    check_metres(f"the {key}", value)
    return value


def _azimuth(cell: str | None) -> float | None:
    if not cell:
        return None
    bearing = BEARINGS.get(re.sub(r"[\s-]", "", cell.lower()))
    degrees = _number("azimuth", cell, "°|deg") if bearing is None else bearing
    if abs(degrees) > 360:
        raise FacadeError(f"the azimuth {cell} is over 360 degrees")
    return degrees % 360


def building_rows(facades: Iterable[tuple[Known, dict[str, Any]]]) -> list[dict[str, Any]]:
    """From each facade's measures: a side's windows over its walls."""
    buildings = defaultdict(list)
    for known, measures in facades:
        if known.building or known.azimuth is not None:
            buildings[known.building].append((known.azimuth, measures))
    return [{"building": name} | _building(members) for name, members in sorted(buildings.items())]


def _building(facades: list[tuple[float | None, dict[str, Any]]]) -> dict[str, Any]:
    sides = defaultdict(list)
    for azimuth, measures in facades:
        if azimuth is not None and measures["window_wall_ratio"] is not None:
            sides[SIDES[int((azimuth + 45) % 360 // 90)]].append(measures)
    used = sum(map(len, sides.values()))
    notes = [f"{len(facades) - used} left out for want of an azimuth or a ratio"] * (
        used < len(facades)
    )
    row: dict[str, Any] = {"facades": used}
    for side, members in sides.items():
        areas = [measures["facade_area_m2"] for measures in members]
        ratios = [measures["window_wall_ratio"] for measures in members]
        row[side] = float(np.average(ratios, weights=areas if all(areas) else None))
        if all(areas):
            row[f"{side}_wall_m2"] = sum(areas)
        elif len(members) > 1:
            notes.append(f"{side}: facades count equally, as not all have a size")
    return row | {"note": "; ".join(notes)}
