"""A folder as a labelling tool saved it. The format is recognised from the files."""

import logging
from collections import Counter
from functools import partial
from pathlib import Path

from facade.classes import OTHER
from facade.data.formats.folder import LabelFolder
from facade.data.formats.reading import reading
from facade.data.formats.recognition import read_entries
from facade.data.formats.shapes import IGNORE, SPLIT_WORDS, Entry, split_named
from facade.data.readers.checks import checked_entries
from facade.data.readers.entries import load_entry
from facade.data.readers.record import Record
from facade.errors import FacadeError

log = logging.getLogger(__name__)

MAX_CLASSES = 249


def read_labelled(root: Path, dataset: str, label_files: str = "*") -> list[Record]:
    """Without a test split, val is the test set. What is repaired or skipped is logged once."""
    folder = LabelFolder(root, label_files)
    entries = checked_entries(read_entries(folder), folder.notes)
    if notes := _notes(folder, entries):
        log.warning("%s: %s", root, "; ".join(notes))
    labels = {shape.label for entry in entries for shape in entry.shapes} - {IGNORE, OTHER}
    if len(labels) > MAX_CLASSES:
        raise FacadeError(f"{root} has {len(labels)} classes, and the limit is {MAX_CLASSES}")
    classes = (OTHER, *sorted(labels))
    records = []
    names, splits = _names(folder, entries), _splits(folder, entries)
    for entry, name, split in zip(entries, names, splits, strict=True):
        load = partial(load_entry, name, dataset, entry, classes)
        photo = None if entry.embedded else entry.photo
        counts = Counter(shape.label for shape in entry.shapes if shape.label in labels)
        records.append(Record(name, dataset, load, split, photo, entry.size, counts))
    return records


def _notes(folder: LabelFolder, entries: list[Entry]) -> list[str]:
    notes = folder.notes.copy()
    if folder.orphans:
        example, _ = folder.orphans[0]
        notes[f"label files with no photo, such as {example}, left out"] = len(folder.orphans)
    if entries and not folder.only:
        used = {path for entry in entries for path in (entry.photo, entry.source)}
        notes["photos without labels, left out"] = len(set(folder.photos) - used)
    return [f"{count} {what}" for what, count in notes.items() if count]


def _names(folder: LabelFolder, entries: list[Entry]) -> list[str]:
    """Each photo's stem or, where several share that, its whole path."""
    photos = [entry.photo for entry in entries]
    stems = Counter(photo.stem for photo in photos)
    return [
        "_".join([*folder.folders_of(photo)[::-1], photo.name])
        if stems[photo.stem] > 1
        else photo.stem
        for photo in photos
    ]


def _listed_splits(folder: LabelFolder, entries: list[Entry]) -> dict[Path | None, str]:
    """From files such as train.txt. Train comes last, so it wins over a val that repeats it."""
    others = set(folder.photos) - {entry.photo for entry in entries}
    listed = {}
    for path in folder.label_files(".txt")[::-1]:
        if split := SPLIT_WORDS.get(path.stem.lower()):
            with reading(path, "a list of photos"):
                for line in map(str.strip, path.read_text("utf-8-sig").splitlines()):
                    photo = folder.find_photo(line, path, others)
                    listed[photo or folder.find_photo(f"{line}.", path, others)] = split
    return listed


def _splits(folder: LabelFolder, entries: list[Entry]) -> list[str | None]:
    listed = {} if folder.only else _listed_splits(folder, entries)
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
