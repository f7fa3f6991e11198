"""Objects in the labelling tools' formats: COCO, LabelMe and YOLO."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from facade.files import replacing, write_text
from facade.structures import Array, Instances, Mask, Size

Json = dict[str, Any]


def write_coco(path: Path, classes: Sequence[str], photos: Callable[[], Iterable[Json]]) -> None:
    """Each photo has `image`, `height`, `width` and `objects`. One is in memory at a time."""
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, start=1)]
    images = (
        {
            "id": number,
            "file_name": photo["image"],
            "height": photo["height"],
            "width": photo["width"],
        }
        for number, photo in enumerate(photos(), start=1)
    )
    objects = (
        {"image_id": number, "category_id": classes.index(item["label"]) + 1, "iscrowd": 0}
        | {key: value for key, value in item.items() if key != "label"}
        for number, photo in enumerate(photos(), start=1)
        for item in photo["objects"]
    )
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write('{"info": {"description": "Written by facade", "format_version": 1}')
        _write_list(file, "categories", categories)
        _write_list(file, "images", images)
        _write_list(
            file, "annotations", ({"id": n} | item for n, item in enumerate(objects, start=1))
        )
        file.write("}\n")


def _write_list(file: TextIO, key: str, items: Iterable[Json]) -> None:
    file.write(f',\n"{key}": [')
    file.writelines(f"{',' if n else ''}\n{json.dumps(item)}" for n, item in enumerate(items))
    file.write("]")


def _outlines(mask: Mask, exact: bool) -> list[Array]:
    if exact:
        return mask.outlines()
    simple = mask.polygon()  # a sliver simplifies to two points, which YOLO takes for a box
    return [simple if len(simple) > 2 else max(mask.outlines(), key=len)]


def write_labelme(
    path: Path, instances: Instances, size: Size, image_path: str, exact: bool = False
) -> None:
    """Unless `exact`, each object is one simple polygon, which is easier to correct."""
    shapes = [
        {"label": str(label), "points": part.tolist(), "shape_type": "polygon", "flags": {}}
        | {"group_id": number if len(parts) > 1 else None}
        for number, (label, mask) in enumerate(zip(instances.labels, instances.masks, strict=True))
        for parts in [_outlines(mask, exact)]
        for part in parts
    ]
    labelme: Json = {
        "version": "5.5.0",
        "flags": {},
        "shapes": shapes,
        "imagePath": image_path,
        "imageData": None,
        "imageHeight": size.height,
        "imageWidth": size.width,
    }
    write_text(path, json.dumps(labelme))


def write_yolo(
    path: Path, instances: Instances, size: Size, classes: Sequence[str], exact: bool = False
) -> None:
    lines = []
    for label, mask in zip(instances.labels, instances.masks, strict=True):
        points, *others = _outlines(mask, exact)
        for part in others:  # there and back along one line, which encloses nothing
            points = np.vstack([points, points[0], part, part[0]])
        numbers = " ".join(f"{value:.6f}" for value in np.ravel(points / size[::-1]))
        lines.append(f"{classes.index(label)} {numbers}\n")
    write_text(path, "".join(lines))


def write_yolo_classes(path: Path, classes: Sequence[str], parts: dict[str, str]) -> None:
    names = "".join(
        f"  {number}: {json.dumps(name, ensure_ascii=False)}\n"
        for number, name in enumerate(classes)
    )
    write_text(
        path, "".join(f"{part}: {folder}\n" for part, folder in parts.items()) + f"names:\n{names}"
    )
