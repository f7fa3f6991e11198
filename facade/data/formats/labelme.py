"""LabelMe: one JSON file for each photo."""

import base64
import io
import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from facade.data.formats.folder import LabelFolder
from facade.data.formats.shapes import (
    Entry,
    Shape,
    class_name,
    ellipse,
    grouped,
    placed,
    polygon,
    rectangle,
)
from facade.structures import Size

Json = dict[str, Any]


def is_labelme(content: Any) -> bool:
    return isinstance(content, dict) and "shapes" in content


def read_labelme(folder: LabelFolder, path: Path, content: Json) -> Iterator[Entry]:
    shapes = []
    for item in content["shapes"]:
        if shape := _shape(item):
            shapes.append((item.get("group_id"), shape))
        else:
            folder.notes[f"shapes of type {item['shape_type']!r} skipped"] += 1
    height = content.get("imageHeight")
    size = Size(int(height), int(content["imageWidth"])) if height else None
    written = content.get("imagePath") or ""
    # With the photo inside, a file of its name in another folder may be another photo.
    inside = (
        bool(content.get("imageData")) and not (path.parent / written.replace("\\", "/")).is_file()
    )
    photo = (
        path
        if inside
        else folder.find_photo(written, path)
        or folder.find_photo(f"{path.stem}.", path)
        or folder.photo(written, path)
    )
    yield Entry(path, photo, grouped(shapes), size, embedded=inside)


def embedded_photo(path: Path) -> bytes:
    return base64.b64decode(json.loads(path.read_bytes())["imageData"])


def _shape(item: Json) -> Shape | None:
    label, points = class_name(item["label"]), polygon(item["points"])
    match item.get("shape_type") or "polygon":
        case "rectangle" if len(points) == 2:
            return Shape(label, [rectangle(*points.ravel().tolist())])
        case "polygon" | "rectangle" | "oriented_rectangle":
            return Shape(label, [points])
        case "circle":
            (x, y), radius = points[0], math.dist(points[0], points[1])
            return Shape(label, [ellipse(x, y, radius, radius)])
        case "mask":
            bitmap = (
                np.asarray(Image.open(io.BytesIO(base64.b64decode(item["mask"]))).convert("L")) > 0
            )
            return Shape(label, pixels=partial(placed, bitmap, *map(round, points[0].tolist())))
    return None
