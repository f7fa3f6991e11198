"""Files that name the classes which YOLO and tables of boxes give by number."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from facade.data.formats.reading import reading
from facade.data.formats.shapes import class_name

NAME_LISTS = ("classes.txt", "_classes.txt", "obj.names", "classes.names", "_darknet.labels")
NUMBERING = "notes.json"  # Label Studio's, beside its classes.txt


def listed_names(path: Path) -> dict[int, str]:
    with reading(path, "a list of classes"):
        names = [class_name(line) for line in path.read_text("utf-8-sig").strip().splitlines()]
    numbering = path.with_name(NUMBERING)
    if numbering.is_file():  # a Label Studio project may choose its numbers, in any order
        with reading(numbering, f"the numbers of the lines of {path.name}"):
            numbers = [int(c["id"]) for c in json.loads(numbering.read_bytes())["categories"]]
            if numbers != list(range(len(numbers))):
                return dict(zip(numbers, names, strict=True))
    return dict(enumerate(names))


def class_list_beside(path: Path) -> dict[int, str]:
    lists = filter(Path.is_file, map(path.with_name, NAME_LISTS))
    return next(map(listed_names, lists), {})


def read_yaml(path: Path) -> Any:
    """All as text, or a class called `no` would be False. A Windows path holds no escapes."""
    text = re.sub(
        r"(?m)^(path|train|val\w*|test) *:.*",
        lambda line: line[0].replace("\\", "/"),
        path.read_text("utf-8-sig"),
    )
    return yaml.load(text, yaml.BaseLoader)


def yaml_names(content: dict[str, Any]) -> dict[int, str]:
    names = content["names"]
    if "kpt_shape" in content:
        raise ValueError("it describes poses, whose points are no outlines")
    if isinstance(names, str):
        raise ValueError("names must be a list, as in `names: [window, door]`")
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    return {int(number): class_name(name) for number, name in pairs}
