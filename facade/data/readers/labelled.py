"""A folder as a labelling tool saved it. The format is recognised from the files."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from facade.classes import OTHER
from facade.data.formats import coco, cvat, labelme, masks, via, yolo
from facade.data.formats.folder import LabelFolder, reading
from facade.data.formats.shapes import IGNORE, SPLIT_WORDS, Entry, Notes, Shape, split_named
from facade.data.readers.entries import load_entry, picture_of
from facade.data.readers.record import Record, check_size
from facade.errors import FacadeError
from facade.images import check_whole, ends_well, upright_size
from facade.structures import Size

log = logging.getLogger(__name__)

DOCUMENTS: dict[str, tuple[Callable[..., bool], Callable[..., Iterator[Entry]]]] = {
    "COCO": (coco.is_coco, coco.read_coco),
    "LabelMe": (labelme.is_labelme, labelme.read_labelme),
    "VIA": (via.is_via, via.read_via),
    "CVAT": (cvat.is_cvat, cvat.read_cvat),
}
MAX_CLASSES = 250


def read_labelled(root: Path, dataset: str) -> list[Record]:
    """Without a test split, val is the test set. What is repaired or skipped is logged once."""
    folder = LabelFolder(root)
    entries = sorted(_entries(folder), key=lambda entry: entry.photo)
    for first, second in pairwise(entries):
        if first.photo == second.photo:
            raise FacadeError(
                f"{first.photo} is labelled twice: in {first.source} and {second.source}"
            )
    used = {path for entry in entries for path in (entry.photo, entry.source)}
    if entries and (unused := len(set(folder.photos) - used)):
        folder.notes["photos without labels, left out"] = unused
    entries = [_checked(entry, folder.notes) for entry in entries]
    if folder.notes:
        log.warning(
            "%s: %s", root, "; ".join(f"{count} {what}" for what, count in folder.notes.items())
        )

    classes = tuple(
        dict.fromkeys([OTHER, *sorted({s.label for e in entries for s in e.shapes} - {IGNORE})])
    )
    if len(classes) > MAX_CLASSES:
        raise FacadeError(
            f"{root} has {len(classes) - 1} classes, and the limit is {MAX_CLASSES - 1}"
        )
    stems = Counter(entry.photo.stem for entry in entries)
    records = []
    for entry, split in zip(entries, _splits(folder, entries), strict=True):
        photo = entry.photo
        name = (
            photo.stem
            if stems[photo.stem] == 1
            else "_".join([*folder.folders_of(photo)[::-1], photo.name])
        )
        counts = Counter(
            shape.label for shape in entry.shapes if shape.label not in (IGNORE, OTHER)
        )
        load = partial(load_entry, name, dataset, entry, classes)
        records.append(
            Record(
                name, dataset, load, split, None if entry.embedded else photo, entry.size, counts
            )
        )
    return records


def _entries(folder: LabelFolder) -> Iterator[Entry]:
    found: dict[str, Path] = {}

    def recognised(kind: str, path: Path) -> None:
        found.setdefault(kind, path)
        if len(found) > 1:
            both = " and ".join(f"{name} ({file})" for name, file in found.items())
            raise FacadeError(
                f"{folder.root} holds labels in two formats, {both}; name a folder with one"
            )

    for path in folder.ending(".json", ".xml"):
        with reading(path, "labels"):
            parse = json.loads if path.suffix.lower() == ".json" else ElementTree.fromstring
            content = parse(path.read_bytes())
        if kind := next((name for name, (fits, _) in DOCUMENTS.items() if fits(content)), None):
            recognised(kind, path)
            with reading(path, kind):
                yield from DOCUMENTS[kind][1](folder, path, content)
        elif path.name != yolo.NUMBERING:
            folder.notes["JSON or XML files in no known format, passed over"] += 1
    if files := yolo.label_files(folder):
        recognised("YOLO", files[0])
        yield from yolo.read_yolo(folder)
    if not found and masks.mask_files(folder):  # beside other labels, they are only a rendering
        yield from masks.read_masks(folder)


def _checked(entry: Entry, notes: Notes) -> Entry:
    """With its photo's size, and without the shapes that cover no pixel of it."""
    with reading(entry.source, "labels"):
        size = upright_size(*picture_of(entry))
        if not (entry.embedded or ends_well(entry.photo)):
            check_whole(entry.photo)
        check_size(entry.source, entry.size or size, entry.photo, size)
        shapes = [shape for shape in entry.shapes if _covers_pixels(shape, size, notes)]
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


def _listed_splits(folder: LabelFolder, entries: list[Entry]) -> dict[Path | None, str]:
    """From files such as train.txt. Train comes last, so it wins over a val that repeats it."""
    others = set(folder.photos) - {entry.photo for entry in entries}
    listed = {}
    for path in folder.ending(".txt")[::-1]:
        if split := SPLIT_WORDS.get(path.stem.lower()):
            with reading(path, "a list of photos"):
                for line in map(str.strip, path.read_text("utf-8-sig").splitlines()):
                    photo = folder.find_photo(line, path, others)
                    listed[photo or folder.find_photo(f"{line}.", path, others)] = split
    return listed


def _splits(folder: LabelFolder, entries: list[Entry]) -> list[str | None]:
    listed = _listed_splits(folder, entries)
    named = [
        entry.split
        or listed.get(entry.photo)
        or split_named(*folder.folders_of(entry.source), *folder.folders_of(entry.photo))
        for entry in entries
    ]
    parts = [split or "train" for split in named]
    if "train" not in parts or set(parts) == {"train"}:
        return [None] * len(entries)
    return ["test" if part == "val" and "test" not in parts else part for part in parts]
