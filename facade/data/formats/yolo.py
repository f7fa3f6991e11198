"""YOLO segmentation: a text file for each photo, and the names in data.yaml or classes.txt."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from facade.data.formats.folder import LabelFolder, reading
from facade.data.formats.shapes import Entry, Shape, class_name, polygon, rectangle, split_named
from facade.errors import FacadeError
from facade.images import upright_size
from facade.structures import Size

NAME_LISTS = ("classes.txt", "obj.names")
NUMBERING = "notes.json"  # Label Studio's, beside its classes.txt


def label_files(folder: LabelFolder) -> list[Path]:
    """Text files in a `labels` folder, or beside a photo of their name."""
    beside = {photo.with_suffix("") for photo in folder.photos}
    return [
        path
        for path in folder.ending(".txt")
        if path.name.lower() not in NAME_LISTS
        and ("labels" in map(str.lower, folder.folders_of(path)) or path.with_suffix("") in beside)
    ]


def read_yolo(folder: LabelFolder) -> Iterator[Entry]:
    files = label_files(folder)
    names, splits = _settings(folder, files[0])
    labelled: dict[Path, Path] = {}
    for path in files:
        twin = "/".join(
            "images" if part.lower() == "labels" else part for part in folder.folders_of(path)[::-1]
        )
        photo = folder.photo(f"{twin}/{path.stem}.", path)
        if labelled.setdefault(photo, path) != path:
            raise FacadeError(f"{photo} is labelled twice: in {labelled[photo]} and {path}")
    homes = {photo.parent for photo in labelled}
    for photo in folder.photos:
        if source := labelled.get(photo):
            size = upright_size(photo)
            with reading(source, "YOLO labels"):
                lines = filter(str.strip, source.read_text("utf-8-sig").splitlines())
                shapes = [_shape(folder, line.split(), names, size) for line in lines]
            yield Entry(source, photo, shapes, size, splits.get(photo))
        elif photo.parent in homes:  # YOLO's own rule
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
    folder.notes["boxes without an outline, taken as rectangles"] += 1
    centre, extent = points
    return Shape(names[int(number)], [rectangle(*(centre - extent / 2), *(centre + extent / 2))])


def _settings(folder: LabelFolder, example: Path) -> tuple[dict[int, str], dict[Path, str]]:
    """The classes' names, and the split of each photo that data.yaml assigns."""
    found = []
    for path in folder.ending(".yaml", ".yml"):
        with reading(path, "YAML"):
            content = _yaml(path)
            if isinstance(content, dict) and content.get("names"):
                found.append((path, _yaml_names(content), _splits(folder, path, content)))
    for path in [] if found else [p for p in folder.files if p.name.lower() in NAME_LISTS]:
        found.append((path, _listed_names(path), {}))
    if not found:
        raise FacadeError(
            f"{example}: YOLO labels need their class names, in data.yaml or classes.txt"
        )
    if others := [path for path, names, _ in found if names != found[0][1]]:
        raise FacadeError(f"{found[0][0]} and {others[0]} name the classes differently")
    return found[0][1:]


def _yaml(path: Path) -> Any:
    """All as text, or a class called `no` would be False. A Windows path holds no escapes."""
    text = re.sub(
        r"(?m)^(path|train|val\w*|test) *:.*",
        lambda line: line[0].replace("\\", "/"),
        path.read_text("utf-8-sig"),
    )
    return yaml.load(text, yaml.BaseLoader)


def _yaml_names(content: dict[str, Any]) -> dict[int, str]:
    names = content["names"]
    if "kpt_shape" in content:
        raise ValueError("it describes poses, whose points are no outlines")
    if isinstance(names, str):
        raise ValueError("names must be a list, as in `names: [window, door]`")
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    return {int(number): class_name(name) for number, name in pairs}


def _listed_names(path: Path) -> dict[int, str]:
    with reading(path, "a list of classes"):
        names = [class_name(line) for line in path.read_text("utf-8-sig").strip().splitlines()]
    numbering = path.with_name(NUMBERING)
    if numbering.is_file():  # a Label Studio project may choose its numbers, in any order
        with reading(numbering, f"the numbers of the lines of {path.name}"):
            numbers = [int(c["id"]) for c in json.loads(numbering.read_bytes())["categories"]]
            if numbers != list(range(len(numbers))):
                return dict(zip(numbers, names, strict=True))
    return dict(enumerate(names))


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
