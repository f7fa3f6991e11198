"""LabelMe: one JSON file for each photo."""

import base64
import json
import math
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from facade.coco import Json
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import ellipse, placed, polygon, rectangle
from facade.data.formats.shapes import Entry, Shape, grouped, labelled_classes, shape_label
from facade.data.formats.walls import typed_storeys, with_wall_facts
from facade.errors import FacadeError
from facade.images import open_image, resize, upright_pixels
from facade.structures import Array, Mask, Size

THUMBNAIL, MAX_DIFFERENCE = Size(16, 16), 12  # grey levels, on average


def is_labelme(content: Any) -> bool:
    return isinstance(content, dict) and "shapes" in content


def read_labelme(folder: LabelFolder, path: Path, content: Json) -> Iterator[Entry]:
    shapes = []
    for item in content["shapes"]:
        if shape := _shape(item, path):
            shapes.append((item.get("group_id"), with_wall_facts(shape, _attributes(item))))
        else:
            folder.notes[f"shapes of type {item['shape_type']!r} skipped"] += 1
    height = content.get("imageHeight")
    size = Size(int(height), int(content["imageWidth"])) if height else None
    with folder.skipping_orphan(path):
        photo = _photo(folder, path, content)
        labelled = labelled_classes(content)
        yield Entry(path, photo, grouped(shapes), size, embedded=photo == path, labelled=labelled)


def _photo(folder: LabelFolder, path: Path, content: Json) -> Path:
    """The label file itself, where the photo is the one inside it."""
    written = (content.get("imagePath") or "").replace("\\", "/")
    if inside := content.get("imageData"):
        named = path.parent / written
        is_same = not Path(written).anchor and _look_alike(named, path, base64.b64decode(inside))
        return Path(os.path.normpath(named)) if is_same else path
    return folder.photo_or_namesake(written, path)


def _look_alike(photo: Path, path: Path, inside: bytes) -> bool:
    """LabelMe encodes its copy anew, and the file of that name may by now be a mask."""
    try:
        difference = _thumbnail(photo) - _thumbnail(path, inside)
    except FacadeError:
        return False
    return bool(np.abs(difference).mean() < MAX_DIFFERENCE)


def _thumbnail(path: Path, content: bytes | None = None) -> Array:
    with open_image(path, content) as image:
        image.draft("RGB", THUMBNAIL)
        return resize(upright_pixels(image), THUMBNAIL).astype(int)


def embedded_photo(path: Path) -> bytes:
    return base64.b64decode(json.loads(path.read_bytes())["imageData"])


def _attributes(item: Json) -> Json:
    """What can be set in LabelMe itself, its flags and description, wins over the keys."""
    flags = item.get("flags") or {}
    ticked = [flag for flag, is_set in flags.items() if is_set]
    typed = typed_storeys(", ".join([*ticked, item.get("description") or ""]))
    return item | (item.get("attributes") or {}) | flags | typed


def _shape(item: Json, path: Path) -> Shape | None:
    label, points = shape_label(item["label"]), polygon(item["points"])
    match item.get("shape_type") or "polygon":
        case "rectangle" if len(points) == 2:
            return Shape(label, [rectangle(*points.ravel().tolist())])
        case "polygon" | "rectangle" | "oriented_rectangle" | "rotation" | "quadrilateral":
            return Shape(label, [points])
        case "circle":
            (x, y), radius = points[0], math.dist(points[0], points[1])
            return Shape(label, [ellipse(x, y, radius, radius)])
        case "mask":
            x, y = map(round, points[0].tolist())
            return Shape(label, pixels=partial(_decoded, path, item["mask"], x, y))
    return None


def _decoded(path: Path, png: str, x: int, y: int, size: Size) -> Mask:
    with open_image(path, base64.b64decode(png)) as image:
        if image.width > size.width + 2 or image.height > size.height + 2:
            raise ValueError(f"a mask of {image.width} x {image.height} is larger than its photo")
        return placed(np.asarray(image.convert("L")) > 0, x, y, size)
