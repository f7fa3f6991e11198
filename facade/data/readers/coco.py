"""COCO data sets with a folder for each split: street, and the DeepWindows authors' set."""

import json
import logging
from collections import defaultdict
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask

from facade.classes import OTHER
from facade.data.readers.record import Record, labelled_photo
from facade.errors import FacadeError
from facade.files import find_files
from facade.structures import VOID, ClassMap, Instances, Mask, Sample, Size

log = logging.getLogger(__name__)

Json = dict[str, Any]

ALIASES = {"balcony-fence": "balcony", "windows": "window"}
SPLIT_FOLDERS = {"train": "train", "val": "val", "valid": "val", "test": "test"}
# Later classes hide earlier ones in the class map. Classes not listed hide the facade alone.
PAINT_ORDER = {"facade": -1, "shop": 1, "door": 2, "window": 3, "balcony": 4}


def read_coco(root: Path, dataset: str) -> list[Record]:
    """Every split folder's COCO file. Without a test folder, the val folder is the test set."""
    files = [
        (path, SPLIT_FOLDERS[path.parent.name.lower()])
        for path in find_files(root, [".json"])
        if path.parent.name.lower() in SPLIT_FOLDERS
    ]
    has_test = any(split == "test" for _, split in files)
    records = []
    for path, split in files:
        try:
            records += _read_file(path, dataset, split if has_test or split == "train" else "test")
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise FacadeError(f"{path}: not a COCO file ({error!r})") from error
    return records


def _read_file(path: Path, dataset: str, split: str) -> list[Record]:
    coco = json.loads(path.read_bytes())
    names = {c["id"]: c["name"].strip().lower() for c in coco["categories"]}
    names = {number: ALIASES.get(name, name) for number, name in names.items()}
    classes = tuple(dict.fromkeys([OTHER, *names.values()]))
    sizes = {
        image["id"]: Size(int(image["height"]), int(image["width"])) for image in coco["images"]
    }

    annotations = defaultdict(list)
    skipped = 0
    for annotation in coco["annotations"]:
        if _mask(annotation, sizes[annotation["image_id"]]).bitmap.size:
            annotations[annotation["image_id"]].append(
                (names[annotation["category_id"]], annotation)
            )
        else:
            skipped += 1
    if skipped:
        log.warning("%s: skipped %d objects with no area inside their photo", path, skipped)

    records = []
    for image in coco["images"]:
        photo = _find_photo(path, image["file_name"])
        size, objects = sizes[image["id"]], annotations[image["id"]]
        load = partial(_load, dataset, photo, path, size, classes, objects)
        records.append(Record(photo.stem, dataset, load, split))
    return records


def _find_photo(coco_file: Path, file_name: str) -> Path:
    written = PureWindowsPath(file_name)  # reads both kinds of slash
    for folder in (coco_file.parent, coco_file.parent / "images"):
        for candidate in (folder / written.as_posix(), folder / written.name):
            if candidate.is_file():
                return candidate
    raise FacadeError(f"{coco_file}: the photo {file_name} is missing")


def _mask(annotation: Json, size: Size) -> Mask:
    shape = annotation.get("segmentation")
    if not shape:
        x, y, width, height = annotation["bbox"]
        return Mask.from_box((x, y, x + width, y + height), size)
    if isinstance(shape, list):
        return Mask.from_polygons((np.array(part, float).reshape(-1, 2) for part in shape), size)
    if tuple(shape["size"]) != size:
        raise ValueError(f"a mask of size {shape['size']} in a photo of size {list(size)}")
    rle = coco_mask.frPyObjects(shape, *size) if isinstance(shape["counts"], list) else shape
    return Mask.tight(0, 0, coco_mask.decode(rle).astype(bool))


def _load(
    dataset: str,
    photo: Path,
    coco_file: Path,
    size: Size,
    classes: tuple[str, ...],
    objects: list[tuple[str, Json]],
) -> Sample:
    ids = np.zeros(size, np.uint8)
    masks, labels = [], []
    for name, annotation in sorted(objects, key=lambda item: PAINT_ORDER.get(item[0], 0)):
        mask = _mask(annotation, size)
        if annotation.get("iscrowd"):
            ids[mask.slices][mask.bitmap] = VOID
        else:
            ids[mask.slices][mask.bitmap] = classes.index(name)
            masks.append(mask)
            labels.append(name)
    instances = Instances.from_masks(masks, labels)
    return labelled_photo(dataset, photo, coco_file, ClassMap(ids, classes), instances)
