"""Results as labels: COCO, LabelMe and YOLO."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask

from facade.classes import OPENINGS, OTHER
from facade.data import writers
from facade.files import write_text
from facade.measure.figures import WallShape
from facade.results.catalogue import Catalogue
from facade.results.record import Record
from facade.structures import Size, Wall

WALL = "wall"


def write_coco(path: Path, records: Catalogue) -> None:
    def objects(name: str) -> Iterator[dict[str, Any]]:
        for record in records.read([name]):
            yield from _annotations(record)

    def photos() -> Iterator[dict[str, Any]]:
        for entry in records.entries:
            yield {"image": entry.name, **entry.size._asdict(), "objects": objects(entry.name)}

    classes = {name: None for entry in records.entries for name in entry.classes}
    writers.write_coco(path, [*classes, WALL], photos)


def _annotations(record: Record) -> Iterator[dict[str, Any]]:
    openings = iter(record.measurement.openings)
    for found in record.findings.objects:
        yield vars(found) | ({"wall": next(openings).wall} if found.label in OPENINGS else {})
    for wall in record.measurement.walls:
        if wall.shape:
            size = record.findings.camera.size
            yield _wall_annotation(wall.shape, size) | {"wall": wall.figures.wall}


def _wall_annotation(shape: WallShape, size: Size) -> dict[str, Any]:
    rle = coco_mask.merge(coco_mask.frPyObjects([p.ravel().tolist() for p in shape.pieces], *size))
    return {
        "label": WALL,
        "bbox": coco_mask.toBbox(rle).tolist(),
        "area": int(coco_mask.area(rle)),
        "score": shape.score,
        "segmentation": {"size": list(size), "counts": rle["counts"].decode()},
    }


def write_labelme(path: Path, record: Record, photo_name: str) -> None:
    """A rejected wall may still be a wall, so it is never taught as background."""
    scene, ignored = record.findings.scene, [np.round(wall.corners, 2) for wall in record.rejected]
    writers.write_labelme(
        path, scene.objects, scene.camera.size, photo_name, walls=_walls(record), ignored=ignored
    )


def write_yolo(path: Path, record: Record) -> None:
    scene = record.findings.scene
    writers.write_yolo(path, scene.objects, scene.camera.size, scene.classes)
    with path.open("a", encoding="utf-8") as file:
        for wall in _walls(record):
            corners = np.ravel(wall.outline / scene.camera.size[::-1])
            print(len(scene.classes), *(f"{value:.6f}" for value in corners), file=file)


def write_yolo_classes(path: Path, records: Catalogue) -> None:
    classes = next((record.findings.classes for record in records), [])
    writers.write_yolo_classes(path, [*classes, WALL], {"train": "images", "val": "images"})


def write_class_names(path: Path, records: Catalogue) -> None:
    names = next((_mapped_classes(record) for record in records), ())
    write_text(path, "".join(f"{name}\n" for name in names))


def _mapped_classes(record: Record) -> tuple[str, ...]:
    class_map = record.findings.class_map
    return class_map.names if class_map else (OTHER, *record.findings.classes)


def _walls(record: Record) -> list[Wall]:
    return [
        Wall(piece.round(2), storeys=wall.figures.storeys)
        for wall in record.measurement.walls
        if wall.shape
        for piece in wall.shape.pieces
    ]
