"""COCO, as its own tools, Roboflow, CVAT and Label Studio write it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pycocotools import mask as coco_mask

from facade.data.formats.folder import LabelFolder
from facade.data.formats.shapes import (
    IGNORE,
    Entry,
    Notes,
    Shape,
    class_name,
    polygon,
    rectangle,
    split_named,
)
from facade.structures import Mask, Size

Json = dict[str, Any]


def is_coco(content: Any) -> bool:
    return isinstance(content, dict) and {"images", "annotations"} <= content.keys()


def read_coco(folder: LabelFolder, path: Path, coco: Json) -> Iterator[Entry]:
    names = {str(category["id"]): class_name(category["name"]) for category in coco["categories"]}
    images = {str(image["id"]): image for image in coco["images"]}
    if len(images) < len(coco["images"]) or any(
        names[str(c["id"])] != class_name(c["name"]) for c in coco["categories"]
    ):
        raise ValueError("two images or two categories have the same id")
    shapes = defaultdict(list)
    for item in coco["annotations"]:
        image, category = str(item["image_id"]), str(item["category_id"])
        if image not in images or category not in names:
            raise ValueError(
                f"annotation {item.get('id')} names an image or category that is not listed"
            )
        if shape := read_shape(item, IGNORE if _is_crowd(item) else names[category], folder.notes):
            shapes[image].append(shape)
        else:
            folder.notes["points skipped"] += 1
    for key, image in images.items():
        size = Size(int(image["height"]), int(image["width"])) if image.get("height") else None
        photo = folder.photo(image["file_name"], path)
        labelled = frozenset(map(class_name, image["labelled"])) if "labelled" in image else None
        yield Entry(path, photo, shapes[key], size, split_named(path.stem), labelled=labelled)


def read_shape(item: Json, label: str, notes: Notes) -> Shape | None:
    shape, storeys = _shape(item, label, notes), item.get("storeys")
    return shape and replace(
        shape, storeys=storeys and int(storeys), is_main=bool(item.get("main"))
    )


def _is_crowd(item: Json) -> bool:
    """CVAT, known by its `attributes`, sets iscrowd on every object that is drawn as a mask."""
    return item.get("iscrowd") in (1, "1") and "attributes" not in item


def _shape(item: Json, label: str, notes: Notes) -> Shape | None:
    outline = item.get("segmentation")
    if isinstance(outline, dict):
        return Shape(label, pixels=partial(_decoded, outline))
    if outline and outline != [[]]:
        return Shape(
            label,
            [polygon(part) for part in (outline if isinstance(outline[0], list) else [outline])],
        )
    if "keypoints" in item and not item.get("bbox"):
        return None
    notes["boxes without an outline, taken as rectangles"] += 1
    x, y, width, height = map(float, item["bbox"])
    attributes = item.get("attributes")  # CVAT gives a turned box as it was before the turn
    degrees = float(attributes.get("rotation", 0)) if isinstance(attributes, dict) else 0
    return Shape(label, [rectangle(x, y, x + width, y + height, degrees)])


def _decoded(rle: Json, size: Size) -> Mask:
    if tuple(rle["size"]) != size:
        raise ValueError(f"a mask of size {rle['size']} in a photo of size {list(size)}")
    if isinstance(rle["counts"], list):
        rle = coco_mask.frPyObjects(rle, *size)
    return Mask.from_rle(rle)
