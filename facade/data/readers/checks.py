"""Checking labels against their photos and one another. What is repaired is noted."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from facade.classes import OTHER
from facade.data.formats.reading import reading
from facade.data.formats.shapes import IGNORE, UNNAMED, Entry, Notes, Shape
from facade.data.formats.sizes import check_resized
from facade.data.readers.entries import picture_of
from facade.errors import FacadeError
from facade.images import check_whole, ends_well, upright_size
from facade.progress import track
from facade.structures import Size

ONLY_CLASS = "object"  # for labels that name none


def checked_entries(entries: list[Entry], notes: Notes) -> list[Entry]:
    """One for each photo, in order, with its photo's size and the shapes that cover some of it."""
    kept: dict[Path, Entry] = {}
    entries = sorted(_named(entries, notes), key=lambda entry: entry.split != "train")
    for entry in track(entries, "Reading labels", len(entries)):
        with reading(entry.source, "labels"):
            if first := kept.get(entry.photo):
                _check_agreement(first, _fitted(entry, Notes()))
                notes["photos labelled alike in two places, counted once"] += 1
            else:
                kept[entry.photo] = _fitted(entry, notes)
    return [kept[photo] for photo in sorted(kept)]


def _named(entries: list[Entry], notes: Notes) -> list[Entry]:
    """Shapes with no class are skipped, unless all are so."""
    labels = Counter(shape.label for entry in entries for shape in entry.shapes)
    if UNNAMED not in labels:
        return entries
    if len(labels) > 1:
        notes["unnamed regions, skipped"] = labels[UNNAMED]
        return [replace(e, shapes=[s for s in e.shapes if s.label != UNNAMED]) for e in entries]
    notes[f"unnamed regions, all called {ONLY_CLASS!r}"] = labels[UNNAMED]
    return [replace(e, shapes=[replace(s, label=ONLY_CLASS) for s in e.shapes]) for e in entries]


def _fitted(entry: Entry, notes: Notes) -> Entry:
    size = upright_size(*picture_of(entry))
    if not (entry.embedded or ends_well(entry.photo)):
        check_whole(entry.photo)
    if entry.size not in (None, size):
        notes["photos resized since they were labelled, whose labels are scaled"] += 1
    entry = at_size(entry, size)
    return replace(entry, shapes=[s for s in entry.shapes if _covers_pixels(s, size, notes)])


def at_size(entry: Entry, size: Size) -> Entry:
    """With its labels scaled to its photo, which may have been resized since."""
    shapes = entry.shapes
    if entry.size not in (None, size):
        check_resized(entry.source, entry.size, entry.photo, size)
        shapes = [shape.resized(entry.size, size) for shape in shapes]
    return replace(entry, size=size, shapes=shapes)


def _covers_pixels(shape: Shape, size: Size, notes: Notes) -> bool:
    if not shape.is_plainly_inside(size):
        if not shape.mask(size).bitmap.size:
            notes["objects with no area inside their photo, skipped"] += 1
            return False
        if any(((part < 0) | (part > size[::-1])).any() for part in shape.outlines):
            notes["objects clipped to their photo"] += 1
    if shape.label == OTHER:
        notes["shapes called other or background, taken as background"] += 1
    if shape.label == IGNORE:
        notes["crowd or void regions, neither taught nor scored"] += 1
    return True


def _check_agreement(first: Entry, second: Entry) -> None:
    if _contents(first) != _contents(second):
        raise FacadeError(
            f"{first.photo} is labelled twice, and not alike: in {first.source} and {second.source}"
        )


def _contents(entry: Entry) -> Counter[object]:
    size = upright_size(*picture_of(entry))
    return Counter(
        (shape.label, shape.storeys, shape.mask(size).rle(size)["counts"]) for shape in entry.shapes
    )
