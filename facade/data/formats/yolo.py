"""YOLO segmentation: a text file for each photo, and the names in data.yaml or classes.txt."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from facade.data.formats.class_lists import NAME_LISTS, listed_names, read_yaml, yaml_names
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import polygon, rectangle
from facade.data.formats.reading import first_text, reading
from facade.data.formats.shapes import BOXES, Entry, Shape, split_named
from facade.errors import FacadeError
from facade.images import upright_size
from facade.structures import Size

LINE = re.compile(r"\d[\d.e+]*[ \t]+-?[\d.]")  # a class's number, and then a coordinate


def label_files(folder: LabelFolder) -> list[Path]:
    """In each folder that holds YOLO's lines, the text files that do or that have a photo."""
    homes = defaultdict(list)
    for path in folder.label_files(".txt"):
        if path.name.lower() not in NAME_LISTS:
            homes[path.parent].append(path)
    return [path for files in homes.values() for path in _labels_among(folder, files)]


def _labels_among(folder: LabelFolder, files: list[Path]) -> list[Path]:
    paired = {path for path in files if folder.has_photo_called(path.stem)}
    if not (paired or "labels" in map(str.lower, folder.folders_of(files[0]))):
        return []
    starts = {path: first_text(path) for path in files}
    fitting = {path for path in files if LINE.match(starts[path])}
    are_all_empty = not any(starts[path] for path in paired)
    return sorted(paired | fitting) if fitting or are_all_empty else []


def read_yolo(folder: LabelFolder, files: list[Path]) -> Iterator[Entry]:
    names, splits = _settings(folder, files[0])
    labelled = set()
    for path in files:
        with folder.skipping_orphan(path), reading(path, "YOLO labels"):
            folders = folder.folders_of(path)[::-1]
            twin = ["images" if name.lower() == "labels" else name for name in folders]
            photo = folder.photo("/".join([*twin, f"{path.stem}."]), path)
            size = upright_size(photo)
            lines = filter(str.strip, path.read_text("utf-8-sig").splitlines())
            shapes = [_shape(folder, line.split(), names, size) for line in lines]
            labelled.add(photo)
            yield Entry(path, photo, shapes, size, splits.get(photo))
    homes = {photo.parent for photo in labelled}
    for photo in [] if folder.only else folder.photos:
        if photo not in labelled and photo.parent in homes:  # YOLO's own rule
            folder.notes["photos without a label file, taken to have no objects"] += 1
            yield Entry(photo, photo, [], None, splits.get(photo))


def _shape(folder: LabelFolder, words: list[str], names: dict[int, str], size: Size) -> Shape:
    number, *values = map(float, words)
    if number not in names:
        raise ValueError(f"class {words[0]} is not among the {len(names)} names")
    if len(values) % 2:
        folder.notes["scores at the end of a line, passed over"] += 1
        values.pop()
    if max(values, default=0) > 2:
        raise ValueError("coordinates must be fractions of the photo, not pixels")
    points = np.reshape(values, (-1, 2)) * size[::-1]
    if len(points) != 2:
        return Shape(names[int(number)], [polygon(points)])
    folder.notes[BOXES] += 1
    centre, extent = points
    return Shape(names[int(number)], [rectangle(*(centre - extent / 2), *(centre + extent / 2))])


def _settings(folder: LabelFolder, example: Path) -> tuple[dict[int, str], dict[Path, str]]:
    """The classes' names, and the split of each photo that data.yaml assigns."""
    found = []
    for path in folder.ending(".yaml", ".yml"):
        with reading(path, "YAML"):
            content = read_yaml(path)
            if isinstance(content, dict) and content.get("names"):
                found.append((path, yaml_names(content), _splits(folder, path, content)))
    for path in [] if found else [p for p in folder.files if p.name.lower() in NAME_LISTS]:
        found.append((path, listed_names(path), {}))
    if not found:
        raise FacadeError(
            f"{example}: YOLO labels need their class names, in data.yaml or classes.txt"
        )
    if others := [path for path, names, _ in found if names != found[0][1]]:
        raise FacadeError(f"{found[0][0]} and {others[0]} name the classes differently")
    return found[0][1:]


def _splits(folder: LabelFolder, path: Path, content: dict[str, Any]) -> dict[Path, str]:
    splits: dict[Path, str] = {}
    for key in sorted(filter(split_named, content), key=lambda key: split_named(key) != "train"):
        places = content[key]
        for place in [places] if isinstance(places, str) else places:
            if (split := split_named(key)) and place:
                for photo in _photos_at(folder, path, f"{content.get('path', '')}/{place}"):
                    splits.setdefault(photo, split)  # where val repeats train, there is no val
    return splits


def _photos_at(folder: LabelFolder, path: Path, place: str) -> list[Path]:
    """A folder or a list of photos. The path may be another machine's, so its tail is used."""
    parts = [part for part in re.split(r"[/\\]", place) if part not in ("", ".", "..")]
    homes = path.parent, folder.root
    tails = (home.joinpath(*parts[start:]) for start in range(len(parts)) for home in homes)
    found = next(filter(os.path.exists, tails), None)
    if found and found.is_file():
        lines = filter(None, map(str.strip, found.read_text("utf-8-sig").splitlines()))
        return [folder.photo(line, found) for line in lines]
    return [
        photo for photo in folder.photos if found and photo.parts[: len(found.parts)] == found.parts
    ]
