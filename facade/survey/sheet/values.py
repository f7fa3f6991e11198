"""Lengths, directions and names as people type them. Each takes a cell and its column's unit."""

import re
import unicodedata

from facade.measure.given import MAX_METRES, MIN_METRES

FOOT = 0.3048
METRES_IN = (
    dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0)
    | dict.fromkeys(("ft", "feet", "foot", "'"), FOOT)
    | {"cm": 0.01, "mm": 0.001}
)
DEGREES = ("°", "º", "deg", "degree", "degrees")
UNITS = (*METRES_IN, *DEGREES)
COMPASS = (
    *("n", "nne", "ne", "ene", "e", "ese", "se", "sse"),
    *("s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"),
)
NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?"
TYPOGRAPHY = str.maketrans("\u2212\u2032\u2019\u2033\u201d", "-''\"\"")


def text(cell: str, _unit: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def metres(cell: str, unit: str) -> float:
    typed = _plain(cell)
    if imperial := re.fullmatch(r"(\d+) ?(?:'|ft)[ -]*(\d+(?:\.\d+)?) ?(?:\"|''|in)?", typed):
        length = (int(imperial[1]) + float(imperial[2]) / 12) * FOOT
    elif re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", typed):
        raise ValueError("may hold a decimal comma or a thousands mark")
    else:
        number, own_unit = _quantity(typed)
        if (scale := METRES_IN.get(own_unit or unit or "m")) is None:
            raise ValueError("is not in metres or feet")
        length = number * scale
    if not MIN_METRES <= length <= MAX_METRES:
        raise ValueError(f"must be from {MIN_METRES} to {MAX_METRES} metres")
    return length


def bearing(cell: str, _unit: str) -> float:
    """Degrees clockwise from north, from a number or one of the sixteen points of the compass."""
    typed = _plain(cell)
    initials = re.sub(r"(?<=n)orth|(?<=s)outh|(?<=e)ast|(?<=w)est|facing|[\s.-]", "", typed)
    if initials in COMPASS:
        return COMPASS.index(initials) * 360 / len(COMPASS)
    degrees, unit = _quantity(typed)
    if abs(degrees) > 360 or unit not in ("", *DEGREES):
        raise ValueError("must be a point of the compass, or at most 360 degrees")
    return degrees % 360


def latitude(cell: str, _unit: str) -> float:
    return _coordinate(cell, "ns", 90)


def longitude(cell: str, _unit: str) -> float:
    return _coordinate(cell, "ew", 180)


def _coordinate(cell: str, hemispheres: str, limit: int) -> float:
    """Degrees, with or without minutes and seconds, and with a sign or a hemisphere's letter."""
    typed = re.sub(r"deg|[°º'\"]", " ", _plain(cell)).strip()
    found = re.fullmatch(rf"([{hemispheres}+-]?) ?([\d., ]+?) *([{hemispheres}]?)", typed)
    if not found or not 1 <= len(parts := found[2].split()) <= 3:
        raise ValueError("is not in degrees")
    degrees = sum(_quantity(part)[0] / 60**place for place, part in enumerate(parts))
    if degrees > limit:
        raise ValueError(f"must be at most {limit} degrees")
    return -degrees if {found[1], found[3]} & {"-", hemispheres[1]} else degrees


def _plain(cell: str) -> str:
    return " ".join(cell.lower().translate(TYPOGRAPHY).split())


def _quantity(typed: str) -> tuple[float, str]:
    """A number, and the unit after it."""
    if not (found := re.fullmatch(rf"'?({NUMBER}) ?(\D*?)\.?", typed)):
        raise ValueError("is not a number")
    return float(found[1].replace(",", ".")), found[2]
