"""Label Studio's own exports: JSON, JSON-MIN and CSV. Coordinates are percentages of the photo."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from facade.classes import connected_masks
from facade.coco import Json
from facade.data.formats.brush import brushed_pixels
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import ellipse, placed, polygon, rectangle, turned
from facade.data.formats.shapes import Entry, Shape, shape_label, split_named
from facade.data.formats.sizes import check_resized
from facade.data.formats.walls import with_wall_facts
from facade.images import PHOTO_SUFFIXES, open_image, upright_size
from facade.structures import Size


def is_label_studio(content: Any) -> bool:
    first = content[0] if isinstance(content, list) and content else content
    if not isinstance(first, dict):
        return False
    is_task = "data" in first and ("annotations" in first or "completions" in first)
    return is_task or {"task", "result"} <= first.keys() or {"id", "annotator"} <= first.keys()


def read_label_studio(folder: LabelFolder, path: Path, content: Any) -> Iterator[Entry]:
    annotations: dict[str, list[Json]] = defaultdict(list)
    for task in content if isinstance(content, list) else [content]:
        data, done = _data_and_annotations(task)
        annotations[_address(data)] += [item for item in done if not item.get("was_cancelled")]
    for address, done in annotations.items():
        if len(done) > 1:
            folder.notes["photos annotated more than once, of which the latest is read"] += 1
        if done:
            regions = _regions(max(done, key=_standing)["result"])
            photo = folder.photo(address, path)
            size = _size(regions, photo, path)
            shapes = [shape for region in regions for shape in _shapes(folder, region, size)]
            yield Entry(path, photo, shapes, size, split_named(path.stem))


def _data_and_annotations(task: Json) -> tuple[Json, list[Json]]:
    if "data" in task:
        return task["data"], task.get("annotations") or task.get("completions") or []
    if "task" in task:  # synchronised storage has a file for each annotation
        return task["task"]["data"], [task]
    lists = [value for value in task.values() if isinstance(value, list)]  # JSON-MIN
    results = [{"value": item} for items in lists for item in items if isinstance(item, dict)]
    return task, [task | {"result": results}]


def _address(data: Json) -> str:
    for value in [data.get("image"), *data.values()]:
        address = re.sub(r"^.*\?(d|fileuri)=|\?.*", "", str(value))
        if Path(address).suffix.lower() in PHOTO_SUFFIXES:
            return address
    raise ValueError("a task names no photo")


def _standing(annotation: Json) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), annotation.get("updated_at") or ""


def _regions(results: list[Json]) -> list[Json]:
    """A region's outline, its label and its attributes may be separate results with one id."""
    regions: dict[object, Json] = defaultdict(dict)
    for number, result in enumerate(results):
        value = result.get("value", {})
        region = regions[result.get("id") or number]
        region |= {key: item for key, item in result.items() if key.startswith("original_")} | value
        if "number" in value:
            region[result.get("from_name", "")] = value["number"]
    return [region for region in regions.values() if region.keys() & {"x", "points", "rle"}]


def _size(regions: list[Json], photo: Path, path: Path) -> Size:
    upright = upright_size(photo)
    if not (regions and regions[0].get("original_height")):
        return upright
    size = Size(int(regions[0]["original_height"]), int(regions[0]["original_width"]))
    with open_image(photo) as image:
        if size == image.size[::-1]:  # some versions give the size before EXIF's turn
            return upright
    check_resized(path, size, photo, upright)
    return size


def _shapes(folder: LabelFolder, region: Json, size: Size) -> list[Shape]:
    names = [name for key in region if key.endswith("labels") for name in region[key]]
    names = names or region.get("choices", [])
    if len(names) > 1:
        folder.notes["regions with several labels, of which the first is read"] += 1
    label = shape_label(names[0] if names else None)
    percent = np.array([size.width, size.height]) / 100

    def pixels(*keys: str) -> Any:
        return np.array([region[key] for key in keys], float) * percent

    degrees = float(region.get("rotation") or 0)
    if "rle" in region:  # one brush paints all the objects of its class
        masks = connected_masks(brushed_pixels(region["rle"], size))
        return [Shape(label, pixels=partial(placed, m.bitmap, m.x, m.y)) for m in masks]
    if "points" in region:
        outline = polygon(polygon(region["points"]) * percent)
    elif "radiusX" in region:
        (x, y), (radius_x, radius_y) = pixels("x", "y"), pixels("radiusX", "radiusY")
        outline = ellipse(x, y, radius_x, radius_y, degrees)
    elif "height" in region:
        corner = pixels("x", "y")
        outline = turned(rectangle(*corner, *corner + pixels("width", "height")), degrees, corner)
    else:
        folder.notes["points skipped"] += 1
        return []
    return [with_wall_facts(Shape(label, [outline]), region)]
