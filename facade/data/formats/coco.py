"""COCO, as its own tools, Roboflow, CVAT and Label Studio write it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from facade.coco import Json
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import polygon, rectangle
from facade.data.formats.shapes import (
    BOXES,
    IGNORE,
    UNNAMED,
    Entry,
    Notes,
    Shape,
    class_name,
    labelled_classes,
    split_named,
)
from facade.data.formats.walls import with_wall_facts
from facade.structures import Mask, Size


def is_coco(content: Any) -> bool:
    """Captions and panoptic labels come in the same wrapping, but draw nothing in it."""
    match content:
        case {"images": _, "annotations": [{"caption": _} | {"segments_info": _} as first, *_]}:
            return "bbox" in first or "segmentation" in first
        case {"images": _, "annotations": _}:
            return True
    return False


def read_coco(folder: LabelFolder, path: Path, coco: Json) -> Iterator[Entry]:
    names = _names(coco.get("categories") or [])
    images = {str(image["id"]): image for image in coco["images"]}
    if len(images) < len(coco["images"]):
        raise ValueError("two images have the same id")
    shapes = defaultdict(list)
    for item in coco["annotations"]:
        image, category = str(item["image_id"]), item.get("category_id")
        label = UNNAMED if category is None else names.get(str(category))
        if image not in images or label is None:
            raise ValueError(
                f"annotation {item.get('id')} names an image or category that is not listed"
            )
        if shape := read_shape(item, IGNORE if _is_crowd(item) else label, folder.notes):
            shapes[image].append(shape)
        else:
            folder.notes["points skipped"] += 1
    split = split_named(path.stem)
    for key, image in images.items():
        size = Size(int(image["height"]), int(image["width"])) if image.get("height") else None
        photo = folder.photo(image["file_name"], path)
        yield Entry(path, photo, shapes[key], size, split, labelled=labelled_classes(image))


def _names(categories: list[Json]) -> dict[str, str]:
    names: dict[str, str] = {}
    for category in categories:
        name = class_name(category["name"])
        if names.setdefault(str(category["id"]), name) != name:
            raise ValueError("two categories have the same id")
    return names


def read_shape(item: Json, label: str, notes: Notes) -> Shape | None:
    attributes = item["attributes"] if isinstance(item.get("attributes"), dict) else {}  # CVAT's
    shape = _shape(item, label, float(attributes.get("rotation") or 0), notes)
    return shape and with_wall_facts(shape, attributes | item)


def _is_crowd(item: Json) -> bool:
    """CVAT, known by its `attributes`, sets iscrowd on every object that is drawn as a mask."""
    return item.get("iscrowd") in (1, "1") and "attributes" not in item


def _shape(item: Json, label: str, degrees: float, notes: Notes) -> Shape | None:
    outline = item.get("segmentation")
    if isinstance(outline, dict):
        return Shape(label, pixels=partial(_decoded, outline))
    if outline and outline != [[]]:
        parts = outline if isinstance(outline[0], list) else [outline]
        return Shape(label, [polygon(part) for part in parts])
    if "keypoints" in item and not item.get("bbox"):
        return None
    notes[BOXES] += 1
    x, y, width, height = map(float, item["bbox"])  # as it was before any turn
    return Shape(label, [rectangle(x, y, x + width, y + height, degrees)])


def _decoded(rle: Json, size: Size) -> Mask:
    if tuple(rle["size"]) != size:
        raise ValueError(f"a mask of size {rle['size']} in a photo of size {list(size)}")
    return Mask.from_rle(rle | {"size": size})
