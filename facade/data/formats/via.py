"""The VGG Image Annotator, versions 1 and 2: exported annotations, or a whole project."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facade.coco import Json
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import ellipse, polygon, rectangle
from facade.data.formats.shapes import Entry, Shape, shape_label, split_named
from facade.data.formats.walls import MAIN, STOREYS, with_wall_facts
from facade.structures import Array

LABEL_KEYS = ("label", "class", "category", "type", "name")


def is_via(content: Any) -> bool:
    match content:
        case {"_via_img_metadata": _} | [{"region_shape_attributes": _}, *_]:
            return True
        case dict() if content:
            return all(isinstance(image, dict) and "regions" in image for image in content.values())
    return False


def read_via(folder: LabelFolder, path: Path, content: Any) -> Iterator[Entry]:
    project = content if isinstance(content, dict) else {}
    photos = _regions_in_json(content) if project else _regions_in_csv(content)
    key = _class_key([region for _, regions in photos for region in regions])
    options = project.get("_via_attributes", {}).get("region", {}).get(key, {}).get("options", {})
    for name, regions in photos:
        shapes = []
        for region in regions:
            drawn, attributes = region["shape_attributes"], region.get("region_attributes", {})
            if (outline := _outline(drawn)) is None:
                folder.notes[f"shapes of type {drawn['name']!r} skipped"] += 1
            else:
                shape = Shape(_label(attributes.get(key), options, name), [outline])
                shapes.append(with_wall_facts(shape, attributes))
        yield Entry(path, folder.photo(name, path), shapes, split=split_named(path.stem))


def _regions_in_json(content: Json) -> list[tuple[str, list[Json]]]:
    photos = []
    for image in content.get("_via_img_metadata", content).values():
        regions = image["regions"]
        if isinstance(regions, dict):  # version 1
            regions = list(regions.values())
        photos.append((image["filename"], regions))
    return photos


def _regions_in_csv(rows: list[Json]) -> list[tuple[str, list[Json]]]:
    photos: dict[str, list[Json]] = {}
    for row in rows:
        regions = photos.setdefault(row.get("#filename") or row["filename"], [])
        if drawn := row["region_shape_attributes"]:
            regions.append(row | {"shape_attributes": drawn})
    return list(photos.items())


def _class_key(regions: list[Json]) -> str | None:
    """The attribute that names a region's class, if any is filled in."""
    keys = {
        key
        for region in regions
        for key, value in region.get("region_attributes", {}).items()
        if value and key.lower() not in (*STOREYS, MAIN)
    }
    likely = [key for key in keys if key.lower() in LABEL_KEYS] or list(keys)
    if len(likely) > 1:
        raise ValueError(
            f"regions need one attribute that names their class, but have {sorted(keys)}"
        )
    return likely[0] if likely else None


def _label(value: Any, options: Json, photo: str) -> str:
    if isinstance(value, dict):  # check boxes
        ticked = [key for key, is_ticked in value.items() if is_ticked]
        if len(ticked) > 1:
            raise ValueError(f"a region of {photo} has several classes")
        value = ticked[0] if ticked else None
    # The value is an id. Where that is a number, a project's description of it is the name.
    description = options.get(str(value)) if str(value).isdigit() else None
    return shape_label(description or value)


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
