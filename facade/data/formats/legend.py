"""The list of classes that comes with mask PNGs."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facade.classes import OBJECT_CLASSES, OTHER
from facade.data.formats.reading import reading
from facade.data.formats.shapes import IGNORE, class_name
from facade.structures import Array

LISTS = ("classes.txt", "class_names.txt", "labels.txt", "labelmap.txt", "_classes.csv")
UNLABELLED = ("unlabeled", "void")
BLACK = 0


@dataclass(frozen=True, eq=False)
class Legend:
    names: dict[int, str]  # by pixel value
    colours: dict[int, int]  # pixel value by packed colour, where the list gives colours


def packed(rgb: Array) -> Array:
    """(..., 3) colours as numbers, 0xRRGGBB."""
    return rgb @ np.array([0x10000, 0x100, 1], np.int32)


def read_legend(path: Path) -> Legend:
    with reading(path, "a list of classes"):
        lines = [line.strip() for line in path.read_text("utf-8-sig").strip().splitlines()]
        lines = [line for line in lines if not line.startswith("#")]
        if not lines:
            raise ValueError("it is empty")
        if path.suffix.lower() == ".csv":
            return Legend(dict(_numbered(line) for line in lines[1:] if line.strip(",;")), {})
        if any(":" in line for line in lines):  # in a plain list, a blank line would shift values
            lines = list(filter(None, lines))
        rows = [line.split(":") for line in lines if line != "__ignore__"]  # LabelMe's -1
        colours = _colours(rows)
        names = [class_name(row[0]) for row in rows]
        names = [IGNORE if name in UNLABELLED else name for name in names]
        if OTHER not in names:
            _find_background(names, colours)
        return Legend(dict(enumerate(names)), colours)


def _find_background(names: list[str], colours: dict[int, int]) -> None:
    """Black is the background whatever it is called, unless that is a part of a facade."""
    if not colours and names[0] not in ("facade", IGNORE):
        raise ValueError(
            f"line 1 makes pixel value 0 {names[0]}; if 0 is the background, add that line"
        )
    if BLACK in colours and names[colours[BLACK]] not in ("facade", IGNORE, *OBJECT_CLASSES):
        names[colours[BLACK]] = OTHER


def _numbered(line: str) -> tuple[int, str]:
    """A row of Roboflow's table, which a spreadsheet may have saved with its own separator."""
    if row := re.fullmatch(r'"?(\d+)"? *[,;\t] *("[^"]*"|[^,;\t]+).*', line):
        return int(row[1]), class_name(row[2].strip('"'))
    raise ValueError(f"the line {line!r} is not a pixel value and then a name")


def _colours(rows: list[list[str]]) -> dict[int, int]:
    """From CVAT's lines of name:r,g,b:parts:actions, where the colour may be empty."""
    colours: dict[int, int] = {}
    for value, (name, *fields) in enumerate(rows):
        if fields and fields[0].strip():
            if not re.fullmatch(r"( *\d+ *,){2} *\d+ *", fields[0]):
                raise ValueError(f"the colour of {name} is {fields[0]!r}, not r,g,b")
            first = colours.setdefault(int(packed(np.array(fields[0].split(","), int))), value)
            if first != value:
                raise ValueError(f"{rows[first][0]} and {name} have the same colour")
    return colours
