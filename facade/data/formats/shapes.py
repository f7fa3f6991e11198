"""What every labelling tool's format is read into."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from facade.classes import OTHER
from facade.data.formats.outlines import polygon
from facade.structures import MAX_OUTLINE, Array, Mask, Size, scaling

ALIASES = {
    "balcony-fence": "balcony",
    "windows": "window",
    "wall": "facade",
    "building": "facade",
    "background": OTHER,
}
IGNORE = "ignore"  # the label of an area that is neither taught nor scored
UNNAMED = ""
SPLIT_WORDS = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
} | dict.fromkeys(("val", "valid", "validation"), "val")

Notes = Counter[str]  # what was repaired or skipped, and how often
BOXES = "boxes without an outline, taken as rectangles"


def shape_label(typed: object) -> str:
    if typed is None:
        return UNNAMED
    name = " ".join(unicodedata.normalize("NFC", str(typed)).lower().split()).strip("_")
    return ALIASES.get(name, name)


def class_name(typed: object) -> str:
    if (name := shape_label(typed)) == UNNAMED:
        raise ValueError("a class has no label")
    return name


def labelled_classes(image: dict[str, Any]) -> frozenset[str] | None:
    """Our own key, for a photo on which only some classes were drawn."""
    return frozenset(map(class_name, image["labelled"])) if "labelled" in image else None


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

    def resized(self, old: Size, new: Size) -> Shape:
        if self.pixels:
            return replace(self, pixels=partial(_scaled_mask, self, old))
        scale = np.divide(new, old)[::-1]
        return replace(self, outlines=[polygon(outline * scale) for outline in self.outlines])

    def is_plainly_inside(self, size: Size) -> bool:
        """A quick test that spares most shapes from being filled just to be counted."""
        if sum(map(len, self.outlines)) * sum(size) > MAX_OUTLINE:
            return False
        for outline in (part.astype(np.float32) for part in self.outlines):
            if len(outline) < 3:
                return False
            x, y, width, height = cv2.boundingRect(outline)
            if min(x, y) < 0 or x + width > size.width + 1 or y + height > size.height + 1:
                return False
            if cv2.contourArea(outline) < 2 * max(width, height):
                return False
        return bool(self.outlines)


def _scaled_mask(shape: Shape, old: Size, new: Size) -> Mask:
    mask = shape.mask(old)
    return mask.warped(scaling(old, new), new) if mask.bitmap.size else mask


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


def grouped(shapes: Iterable[tuple[Hashable | None, Shape]]) -> list[Shape]:
    """Shapes that share a label and a group are parts of one object."""
    groups = defaultdict(list)
    for number, (group, shape) in enumerate(shapes):
        groups[number if group is None else (shape.label, group)].append(shape)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in groups.values()]


def _joined(parts: list[Shape]) -> Shape:
    storeys = next((part.storeys for part in parts if part.storeys is not None), None)
    whole = Shape(parts[0].label, storeys=storeys, is_main=any(part.is_main for part in parts))
    if any(part.pixels for part in parts):
        return replace(whole, pixels=partial(_union, parts))
    return replace(whole, outlines=[outline for part in parts for outline in part.outlines])


def _union(parts: list[Shape], size: Size) -> Mask:
    return Mask.union([part.mask(size) for part in parts])
