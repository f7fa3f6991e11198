"""Objects in the labelling tools' formats: COCO, LabelMe and YOLO."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from facade.files import replacing, write_text
from facade.structures import Instances, Size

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


def write_labelme(path: Path, instances: Instances, size: Size, image_path: str) -> None:
    shapes = [
        {
            "label": str(label),
            "points": mask.polygon().tolist(),
            "group_id": None,
            "shape_type": "polygon",
            "flags": {},
        }
        for label, mask in zip(instances.labels, instances.masks, strict=True)
    ]
    labelme = {
        "version": "5.5.0",
        "flags": {},
        "shapes": shapes,
        "imagePath": image_path,
        "imageData": None,
        "imageHeight": size.height,
        "imageWidth": size.width,
    }
    write_text(path, json.dumps(labelme))


def write_yolo(path: Path, instances: Instances, size: Size, classes: Sequence[str]) -> None:
    lines = [
        " ".join(
            [
                str(classes.index(label)),
                *(f"{x:.6f}" for x in np.ravel(mask.polygon() / size[::-1])),
            ]
        )
        for label, mask in zip(instances.labels, instances.masks, strict=True)
    ]
    write_text(path, "".join(f"{line}\n" for line in lines))


def write_yolo_classes(path: Path, classes: Sequence[str], parts: dict[str, str]) -> None:
    names = "".join(f"  {number}: {json.dumps(name)}\n" for number, name in enumerate(classes))
    write_text(
        path, "".join(f"{part}: {folder}\n" for part, folder in parts.items()) + f"names:\n{names}"
    )
