"""What every labelling tool's format is read into."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from facade.classes import OTHER
from facade.structures import Array, Mask, Size, box_corners

ALIASES = {"balcony-fence": "balcony", "windows": "window", "wall": "facade", "background": OTHER}
IGNORE = "ignore"  # the label of an area that is neither taught nor scored
SPLIT_WORDS = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
} | dict.fromkeys(("val", "valid", "validation"), "val")

Notes = Counter[str]  # what was repaired or skipped, and how often


def class_name(typed: object) -> str:
    name = " ".join(unicodedata.normalize("NFC", str(typed)).lower().split()).strip("_")
    if typed is None or not name:
        raise ValueError("an object has no label")
    return ALIASES.get(name, name)


def split_named(*names: str) -> str | None:
    """The split that the first telling name holds as a word, as `instances_val2017` does."""
    for name in names:
        found = {
            SPLIT_WORDS[word] for word in re.findall("[a-z]+", name.lower()) if word in SPLIT_WORDS
        }
        if len(found) == 1:
            return found.pop()
    return None


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """One object, as outlines or else as pixels that are decoded when needed."""

    label: str
    outlines: Sequence[Array] = ()
    pixels: Callable[[Size], Mask] | None = None
    storeys: int | None = None  # these two are for walls
    is_main: bool = False

    def mask(self, size: Size) -> Mask:
        return self.pixels(size) if self.pixels else Mask.from_polygons(self.outlines, size)

    def is_plainly_inside(self, size: Size) -> bool:
        """A quick test that spares most shapes from being filled just to be counted."""
        for outline in self.outlines:
            x, y, width, height = cv2.boundingRect(outline)
            if min(x, y) < 0 or x + width > size.width + 1 or y + height > size.height + 1:
                return False
            if len(outline) < 3 or cv2.contourArea(outline) < 2 * max(width, height):
                return False
        return bool(self.outlines)


@dataclass(frozen=True, eq=False)
class Entry:
    """One photo's labels."""

    source: Path  # the file that holds them
    photo: Path
    shapes: list[Shape]
    size: Size | None = None  # as the labels give it
    split: str | None = None  # where the format itself says so
    embedded: bool = False  # the photo is inside `source`
    labelled: frozenset[str] | None = None  # the classes drawn on this photo, if not all


def polygon(points: object) -> Array:
    outline = np.array(points, np.float32).reshape(-1, 2)
    if not (np.abs(outline) < 1e6).all():
        raise ValueError("a point is not a number, or is far outside its photo")
    return outline


def rectangle(x0: float, y0: float, x1: float, y1: float, degrees: float = 0) -> Array:
    return _turned(box_corners(np.array([x0, y0, x1, y1], float)), degrees)


def ellipse(x: float, y: float, radius_x: float, radius_y: float, degrees: float = 0) -> Array:
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    return _turned(
        np.stack([x + radius_x * np.cos(angles), y + radius_y * np.sin(angles)], 1), degrees
    )


def _turned(points: Array, degrees: float) -> Array:
    """Clockwise on the screen, about the shape's centre."""
    if degrees:
        turn = cv2.getRotationMatrix2D(points.mean(0).tolist(), -degrees, 1)
        points = points @ turn[:, :2].T + turn[:, 2]
    return polygon(points)


def placed(bitmap: Array, x: int, y: int, size: Size) -> Mask:
    """A bitmap whose corner is at (x, y), clipped to the photo."""
    visible = bitmap[max(-y, 0) : max(size.height - y, 0), max(-x, 0) : max(size.width - x, 0)]
    return Mask.tight(max(x, 0), max(y, 0), visible)


def grouped(shapes: Iterable[tuple[Hashable | None, Shape]]) -> list[Shape]:
    """Shapes that share a label and a group are parts of one object."""
    groups = defaultdict(list)
    for number, (group, shape) in enumerate(shapes):
        groups[number if group is None else (shape.label, group)].append(shape)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in groups.values()]


def _joined(parts: list[Shape]) -> Shape:
    if any(part.pixels for part in parts):
        return Shape(parts[0].label, pixels=partial(_union, parts))
    return Shape(parts[0].label, [outline for part in parts for outline in part.outlines])


def _union(parts: list[Shape], size: Size) -> Mask:
    return Mask.union([part.mask(size) for part in parts])
