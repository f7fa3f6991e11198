"""Data sets labelled with one class map a photo: eTRIMS, ECP, Graz50, RueMonge and ArtDeco."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import cv2
import numpy as np

from facade.classes import connected_objects
from facade.data.readers.record import Record, labelled_photo
from facade.errors import FacadeError
from facade.files import find_files
from facade.images import PHOTO_SUFFIXES, open_image
from facade.structures import VOID, Array, ClassMap, Sample

Colours = dict[str, tuple[int, int, int]]

ECP_COLOURS: Colours = {
    "window": (255, 0, 0),
    "facade": (255, 255, 0),
    "balcony": (128, 0, 255),
    "door": (255, 128, 0),
    "roof": (0, 0, 255),
    "sky": (128, 255, 255),
    "shop": (0, 255, 0),
    "chimney": (128, 128, 128),
}
RUEMONGE_COLOURS = {name: rgb for name, rgb in ECP_COLOURS.items() if name != "chimney"}
GRAZ50_COLOURS = {name: ECP_COLOURS[name] for name in ("window", "facade", "door", "sky")}
ETRIMS_CLASSES = ("facade", "car", "door", "pavement", "road", "sky", "vegetation", "window")
ARTDECO_CLASSES = ("door", "shop", "balcony", "window", "facade", "sky", "roof")


def numbered_map(path: Path, values: Array, names: tuple[str, ...], first: int) -> ClassMap:
    """Classes numbered from `first`, with the number before it for void."""
    ids = np.subtract(values, first, dtype=np.promote_types(values.dtype, np.int16))
    if ids.ndim != 2 or ids.min() < -1 or ids.max() >= len(names):
        raise FacadeError(
            f"{path}: expected one class number a pixel, {first - 1} to {first + len(names) - 1}"
        )
    return ClassMap(ids.astype(np.uint8), names)  # -1 wraps round to VOID


def read_indexed(path: Path, names: tuple[str, ...]) -> ClassMap:
    with open_image(path) as image:
        values = np.asarray(image)
    return numbered_map(path, values, names, first=1)


def read_coloured(path: Path, colours: Colours) -> ClassMap:
    """Black, and any colour that names no class, is void."""
    with open_image(path) as image:
        rgb = np.asarray(image.convert("RGB"))
    ids = np.full(rgb.shape[:2], VOID, np.uint8)
    for index, colour in enumerate(np.array(list(colours.values()))):
        ids[cv2.inRange(rgb, colour, colour) > 0] = index
    return ClassMap(ids, tuple(colours))


def read_matrix(path: Path) -> ClassMap:
    try:
        values = np.loadtxt(path, np.int16, ndmin=2, encoding="utf-8-sig")
    except (ValueError, OSError, EOFError) as error:
        raise FacadeError(f"{path}: not a matrix of class numbers ({error})") from error
    return numbered_map(path, values, ARTDECO_CLASSES, first=0)


def _load(dataset: str, photo: Path, label: Path, read: Callable[[Path], ClassMap]) -> Sample:
    class_map = read(label)
    return labelled_photo(dataset, photo, label, class_map, connected_objects(class_map))


def _files_under(root: Path, folders: Iterable[str], endings: Iterable[str]) -> list[Path]:
    """Files inside any of the named folders, however deep an archive has wrapped them."""
    return [
        path
        for path in find_files(root, endings)
        if any(f"/{folder}/" in f"/{path.relative_to(root).as_posix()}" for folder in folders)
    ]


def _records(
    dataset: str, photos: list[Path], labels: list[Path], read: Callable[[Path], ClassMap]
) -> list[Record]:
    photo_named = {photo.stem: photo for photo in photos}
    label_named = {label.name.split(".")[0].removesuffix("_mask"): label for label in labels}
    if missing := sorted(label_named.keys() - photo_named.keys()):
        raise FacadeError(f"{label_named[missing[0]]}: its photo is missing")
    return [
        Record(
            name,
            dataset,
            partial(_load, dataset, photo_named[name], label, read),
            photo=photo_named[name],
        )
        for name, label in label_named.items()
    ]


def _photos(root: Path, folder: str = "images") -> list[Path]:
    return _files_under(root, [folder], PHOTO_SUFFIXES)


def read_etrims(root: Path) -> list[Record]:
    labels = _files_under(root, ["annotations/08_etrims-ds"], [".png"])
    read = partial(read_indexed, names=ETRIMS_CLASSES)
    return _records("etrims", _photos(root, "images/08_etrims-ds"), labels, read)


def read_ecp(root: Path) -> list[Record]:
    labels = find_files(root, ["_mask.png"])
    return _records("ecp", _photos(root), labels, partial(read_coloured, colours=ECP_COLOURS))


def read_graz50(root: Path) -> list[Record]:
    labels = _files_under(root, ["labels_full", "labels", "masks"], [".png"])
    return _records("graz50", _photos(root), labels, partial(read_coloured, colours=GRAZ50_COLOURS))


def read_artdeco(root: Path) -> list[Record]:
    labels = _files_under(root, ["labels"], [".txt", ".txt.gz"])
    return _records("artdeco", _photos(root), labels, read_matrix)


def read_ruemonge(root: Path) -> list[Record]:
    labels = _files_under(root, ["labels"], [".png"])
    read = partial(read_coloured, colours=RUEMONGE_COLOURS)
    splits = _ruemonge_splits(root)
    records = _records("ruemonge", _photos(root), labels, read)
    return [replace(record, official_split=splits.get(record.name)) for record in records]


def _ruemonge_splits(root: Path) -> dict[str, str]:
    """From the official lists of names, or from one table of image and split."""
    splits: dict[str, str] = {}
    for ending, split in (("listtrain.txt", "train"), ("listeval.txt", "test")):
        for path in find_files(root, [ending]):
            names = path.read_text("utf-8-sig").split()
            splits |= {PurePosixPath(name).stem: split for name in names}
    for path in find_files(root, ["official_split.csv"]):
        rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        splits |= {row[0]: row[-1] for row in rows if row}
    return splits
