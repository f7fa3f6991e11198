"""The VGG Image Annotator, versions 1 and 2: exported annotations, or a whole project."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facade.data.formats.folder import LabelFolder
from facade.data.formats.shapes import (
    Entry,
    Shape,
    class_name,
    ellipse,
    polygon,
    rectangle,
    split_named,
)
from facade.structures import Array

Json = dict[str, Any]
LABEL_KEYS = ("label", "class", "category", "type", "name")


def _images(content: Json) -> list[Any]:
    return list(content.get("_via_img_metadata", content).values())


def is_via(content: Any) -> bool:
    images = _images(content) if isinstance(content, dict) else []
    return bool(images) and all(isinstance(image, dict) and "regions" in image for image in images)


def _regions(image: Json) -> list[Json]:
    regions = image["regions"]  # a dict in version 1
    return list(regions.values()) if isinstance(regions, dict) else regions


def read_via(folder: LabelFolder, path: Path, content: Json) -> Iterator[Entry]:
    images = _images(content)
    keys = {
        key
        for image in images
        for region in _regions(image)
        for key, value in region["region_attributes"].items()
        if value
    }
    likely = [key for key in keys if key.lower() in LABEL_KEYS] or list(keys)
    settings = content.get("_via_attributes", {}).get("region", {})
    for image in images:
        shapes = []
        for region in _regions(image):
            drawn = region["shape_attributes"]
            if (outline := _outline(drawn)) is None:
                folder.notes[f"shapes of type {drawn['name']!r} skipped"] += 1
            elif len(likely) != 1:
                raise ValueError(
                    f"regions need one attribute that names their class, but have {sorted(keys)}"
                )
            else:
                options = settings.get(likely[0], {}).get("options", {})
                label = _label(region["region_attributes"].get(likely[0]), options, image)
                shapes.append(Shape(label, [outline]))
        yield Entry(
            path, folder.photo(image["filename"], path), shapes, split=split_named(path.stem)
        )


def _label(value: Any, options: Json, image: Json) -> str:
    chosen = (
        [key for key, ticked in value.items() if ticked] if isinstance(value, dict) else [value]
    )
    if len(chosen) != 1 or not chosen[0]:
        raise ValueError(f"a region of {image['filename']} has no class, or several")
    option = str(chosen[0])  # an id; where it is a number, a project's description is the name
    return class_name((option.isdigit() and options.get(option)) or option)


def _outline(s: Json) -> Array | None:
    match s["name"]:
        case "rect":
            return rectangle(s["x"], s["y"], s["x"] + s["width"], s["y"] + s["height"])
        case "circle":
            return ellipse(s["cx"], s["cy"], s["r"], s["r"])
        case "ellipse":
            return ellipse(s["cx"], s["cy"], s["rx"], s["ry"], math.degrees(s.get("theta", 0)))
        case "polygon" | "polyline":  # many trace a window with the polyline tool
            return polygon(list(zip(s["all_points_x"], s["all_points_y"], strict=True)))
    return None
