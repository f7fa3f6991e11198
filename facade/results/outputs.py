"""Every file that a results folder can hold: its name, and what writes it from the records."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from facade.classes import painted
from facade.results import labels, pictures, sheets
from facade.results.buildings import buildings_of
from facade.results.catalogue import Catalogue
from facade.results.exports.files import model_files, write_models
from facade.results.exports.geojson import write_geojson
from facade.results.formats import ALWAYS, BUILDINGS, FRONTAL, MODELS, Format
from facade.results.record import Record
from facade.results.store import Store
from facade.structures import Array

Pixels = Callable[[], Array]  # the photo, decoded only if a file needs it
Writer = Callable[[Path], None]

TABLES: dict[str, tuple[str, Callable[..., None]]] = {
    "walls.csv": (ALWAYS, sheets.write_walls),
    "summary.csv": (ALWAYS, sheets.write_summary),
    "predictions.json": (ALWAYS, labels.write_coco),
    "openings.csv": (Format.OPENINGS, sheets.write_openings),
    "buildings.csv": (BUILDINGS, sheets.write_buildings),
    "sides.csv": (BUILDINGS, sheets.write_sides),
    "walls.geojson": (Format.GEOJSON, write_geojson),
}
# Written once, since a user may adapt them.
CLASS_LISTS: dict[str, tuple[str, Callable[..., None]]] = {
    "yolo/data.yaml": (Format.YOLO, labels.write_yolo_classes),
    "classmaps/classes.txt": (Format.CLASSMAP, labels.write_class_names),
}
# The files of one photo, by its stem.
OVERLAY, FRONTAL_VIEW = "overlays/{}.jpg", "frontal/{}.jpg"
LABELME_PHOTO, LABELME_SHAPES = "labelme/{}.jpg", "labelme/{}.json"
YOLO_PHOTO, YOLO_SHAPES = "yolo/images/{}.jpg", "yolo/labels/{}.txt"
CLASS_MAP = "classmaps/{}.png"
PATTERNS: dict[str, list[str]] = {
    ALWAYS: [OVERLAY],
    FRONTAL: [FRONTAL_VIEW],
    Format.LABELME: [LABELME_PHOTO, LABELME_SHAPES],
    Format.YOLO: [YOLO_PHOTO, YOLO_SHAPES],
    Format.CLASSMAP: [CLASS_MAP],
}


def expected_files(stems: Collection[str], outputs: Collection[str]) -> Iterator[str]:
    """The names that are known before any photo has been looked at."""
    yield from (name for name, (output, _) in (TABLES | CLASS_LISTS).items() if output in outputs)
    for output in sorted(outputs):
        yield from (pattern.format(stem) for pattern in PATTERNS.get(output, []) for stem in stems)


def photo_files(record: Record, pixels: Pixels, outputs: Collection[str]) -> dict[str, Writer]:
    stem, findings = record.photo.stem, record.findings
    fits_jpeg = max(findings.camera.size) <= pictures.JPEG_MAX_SIDE

    def copy(pattern: str) -> str:
        return (pattern if fits_jpeg else pattern.replace(".jpg", ".png")).format(stem)

    def picture(draw: Callable[..., Image.Image], *arguments: object) -> Writer:
        return lambda path: pictures.write_photo(path, draw(pixels(), *arguments))

    def overlay(photo: Array) -> Image.Image:
        return pictures.overlay(photo, findings.scene, record.measurement)

    files = {OVERLAY.format(stem): picture(overlay)}
    if FRONTAL in outputs:
        for wall in record.measurement.walls:
            suffix = "" if wall.figures.wall == 1 else f".wall{wall.figures.wall}"
            if wall.shape:
                files[FRONTAL_VIEW.format(stem + suffix)] = picture(pictures.frontal, wall.shape)
    if Format.LABELME in outputs:
        files[copy(LABELME_PHOTO)] = picture(Image.fromarray)
        files[LABELME_SHAPES.format(stem)] = partial(
            labels.write_labelme, record=record, photo_name=Path(copy(LABELME_PHOTO)).name
        )
    if Format.YOLO in outputs:
        files[copy(YOLO_PHOTO)] = picture(Image.fromarray)
        files[YOLO_SHAPES.format(stem)] = partial(labels.write_yolo, record=record)
    if Format.CLASSMAP in outputs:
        files[CLASS_MAP.format(stem)] = partial(_write_class_map, record=record)
    return files


def _write_class_map(path: Path, record: Record) -> None:
    packed, scene = record.findings.class_map, record.findings.scene
    class_map = (
        packed.unpacked() if packed else painted(scene.objects, scene.classes, scene.camera.size)
    )
    pictures.write_class_map(path, class_map)


def write_missing_files(
    store: Store, record: Record, pixels: Pixels, outputs: Collection[str]
) -> None:
    """A file that is there stays, since it may be a label file that the user has corrected."""
    for name, writer in photo_files(record, pixels, outputs).items():
        if name not in store.ledger or not (store.path / name).exists():
            store.write(name, writer)


def write_tables(store: Store, records: Catalogue, outputs: Collection[str]) -> None:
    for name, (output, writer) in (TABLES | CLASS_LISTS).items():
        is_kept = name in CLASS_LISTS and (store.path / name).exists()
        if output in outputs and not is_kept:
            store.write(name, partial(writer, records=records))
    if MODELS.intersection(outputs):
        write_models(store, records.buildings, outputs)


def set_aside_files(store: Store, record: Record) -> None:
    """All that a record has given, before another takes its place."""
    names = [*file_names(record), *TABLES, *model_files(buildings_of([record]))]
    with store.turn():
        store.set_aside(names, record)


def file_names(record: Record) -> list[str]:
    """In every format."""
    return list(photo_files(record, lambda: np.empty(0), PATTERNS))
