"""Objects and walls in the labelling tools' formats: COCO, LabelMe and YOLO."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from facade.coco import Json, coco_lists
from facade.data.formats.shapes import IGNORE
from facade.files import replacing, write_text
from facade.structures import Array, Instances, Mask, Size, Wall


def write_coco(path: Path, classes: Sequence[str], photos: Callable[[], Iterable[Json]]) -> None:
    """Each photo has `image`, `height`, `width` and `objects`. One is in memory at a time."""
    objects = (photo["objects"] for photo in photos())
    lists = coco_lists(classes, map(_coco_image, photos()), objects)
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write('{"info": {"description": "Written by facade", "format_version": 1}')
        for key, items in lists.items():
            file.write(f',\n"{key}": [')
            for number, item in enumerate(items):
                file.write(f"{',' if number else ''}\n{json.dumps(item)}")
            file.write("]")
        file.write("}\n")


def _coco_image(photo: Json) -> Json:
    copied = {key: photo[key] for key in ("height", "width", "labelled") if key in photo}
    return {"file_name": photo["image"]} | copied


def coco_walls(walls: Sequence[Wall], size: Size) -> Iterator[Json]:
    """Objects for `write_coco`, with their exact corners. The first is the main wall."""
    for number, wall in enumerate(walls):
        mask = wall.mask(size)
        x0, y0, x1, y1 = mask.box
        yield {
            "label": "facade",
            "bbox": [x0, y0, x1 - x0, y1 - y0],
            "area": mask.area,
            "segmentation": [wall.outline.ravel().tolist()],
        } | _wall_facts(wall, is_main=number == 0)


def _wall_facts(wall: Wall, is_main: bool) -> Json:
    return {"storeys": None if wall.storeys is None else round(wall.storeys), "main": is_main}


def write_labelme(
    path: Path,
    instances: Instances,
    size: Size,
    image_path: str,
    exact: bool = False,
    walls: Sequence[Wall] = (),
    labelled: Collection[str] | None = None,
    ignored: Sequence[Array] = (),
) -> None:
    """Unless `exact`, each object is one simple polygon, which is easier to correct.

    The first wall is the main one. `labelled` names the classes that were drawn, if not all.
    Nothing is taught inside the `ignored` outlines.
    """
    shapes = [
        _labelme_polygon("wall", wall.outline) | _wall_facts(wall, is_main=number == 0)
        for number, wall in enumerate(walls)
    ]
    for number, (label, mask) in enumerate(zip(instances.labels, instances.masks, strict=True)):
        parts = _outlines(mask, exact)
        group = number if len(parts) > 1 else None
        shapes += [_labelme_polygon(str(label), part, group) for part in parts]
    shapes += [_labelme_polygon(IGNORE, outline) for outline in ignored]
    labelme: Json = {
        "version": "5.5.0",
        "flags": {},
        "shapes": shapes,
        "imagePath": image_path,
        "imageData": None,
        "imageHeight": size.height,
        "imageWidth": size.width,
    }
    if labelled is not None:
        labelme["labelled"] = sorted(labelled)
    write_text(path, json.dumps(labelme))


def _labelme_polygon(label: str, outline: Array, group: int | None = None) -> Json:
    fixed = {"shape_type": "polygon", "flags": {}}
    return {"label": label, "points": outline.tolist(), "group_id": group} | fixed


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
    settings = parts | {"names": dict(enumerate(map(str, classes)))}
    write_text(path, yaml.safe_dump(settings, allow_unicode=True, sort_keys=False))


def _outlines(mask: Mask, exact: bool) -> list[Array]:
    if exact:
        return mask.outlines()
    simple = mask.polygon()  # a sliver simplifies to two points, which YOLO takes for a box
    return [simple if len(simple) > 2 else max(mask.outlines(), key=len)]
