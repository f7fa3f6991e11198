"""Our own wall labels, which lie in the package. Their photos lie among the data sets."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from facade.classes import OTHER
from facade.data.formats.coco import read_shape
from facade.data.formats.shapes import Entry, Notes, class_name, labelled_classes
from facade.data.readers.checks import at_size
from facade.data.readers.entries import load_entry
from facade.data.readers.record import Record
from facade.data.splits import PARTS
from facade.images import upright_size
from facade.structures import Sample, Size

log = logging.getLogger(__name__)

LABELS = Path(__file__).parents[1] / "walls"
CLASSES = (OTHER, "facade", "window", "door")


def read_walls(root: Path) -> list[Record]:
    """Photos are named from the folder above `root`, since some belong to other sets."""
    entries = [entry for part in PARTS for entry in _entries(root.parent, part)]
    present = [entry for entry in entries if entry.photo.is_file()] if root.is_dir() else []
    if present and (missing := len(entries) - len(present)):
        log.warning("walls: %d of its %d photos are missing, and left out", missing, len(entries))
    return [_record(entry) for entry in present]


def _record(entry: Entry) -> Record:
    name = f"{entry.photo.parent.name}_{entry.photo.stem}"
    return Record(name, "walls", partial(_load, name, entry), entry.split, entry.photo)


def _load(name: str, entry: Entry) -> Sample:
    return load_entry(name, "walls", at_size(entry, upright_size(entry.photo)), CLASSES)


def _entries(data_folder: Path, part: str) -> Iterator[Entry]:
    path = LABELS / f"{part}.json"
    coco = json.loads(path.read_bytes())
    names = {category["id"]: class_name(category["name"]) for category in coco["categories"]}
    shapes = defaultdict(list)
    for item in coco["annotations"]:
        if shape := read_shape(item, names[item["category_id"]], Notes()):
            shapes[item["image_id"]].append(shape)
    for image in coco["images"]:
        photo = data_folder / image["file_name"]
        size = Size(image["height"], image["width"])
        yield Entry(path, photo, shapes[image["id"]], size, part, labelled=labelled_classes(image))
