"""CVAT for images 1.1: one XML file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import ellipse, placed, polygon, rectangle
from facade.data.formats.shapes import Entry, Shape, class_name, grouped, split_named
from facade.data.formats.walls import with_wall_facts
from facade.structures import Mask, Size


def is_cvat(content: object) -> bool:
    return isinstance(content, Element) and content.tag == "annotations"


def read_cvat(folder: LabelFolder, path: Path, root: Element) -> Iterator[Entry]:
    if root.find("track") is not None:
        raise ValueError("it holds video tracks; export it as CVAT for images")
    for image in root.findall("image"):
        shapes = []
        for element in image:
            if shape := _shape(element):
                group = element.get("group_id", "0")
                attributes = {item.get("name", ""): item.text for item in element}
                shapes.append((None if group == "0" else group, with_wall_facts(shape, attributes)))
            else:
                folder.notes["points, lines and tags skipped"] += 1
        subset, name = image.get("subset", ""), image.attrib["name"]
        size = Size(int(image.attrib["height"]), int(image.attrib["width"]))
        photo = folder.photo(f"{subset}/{name}" if subset else name, path)
        yield Entry(path, photo, grouped(shapes), size, split_named(subset, path.stem))


def _shape(element: Element) -> Shape | None:
    attributes = {"rotation": "0"} | element.attrib

    def numbers(*keys: str) -> list[float]:
        return [float(attributes[key]) for key in keys]

    label = class_name(element.attrib["label"])
    match element.tag:
        case "box":
            return Shape(label, [rectangle(*numbers("xtl", "ytl", "xbr", "ybr", "rotation"))])
        case "ellipse":
            return Shape(label, [ellipse(*numbers("cx", "cy", "rx", "ry", "rotation"))])
        case "polygon":
            points = [point.split(",") for point in attributes["points"].split(";")]
            return Shape(label, [polygon(points)])
        case "mask":
            frame = [int(value) for value in numbers("left", "top", "width", "height")]
            return Shape(label, pixels=partial(_decoded, element.attrib["rle"], frame))
    return None


def _decoded(rle: str, frame: list[int], size: Size) -> Mask:
    """Runs go along the rows of the mask's own box, and start with the background."""
    left, top, width, height = frame
    runs = np.array(rle.split(","), int)
    if len(runs) == 1:
        return Mask.empty()
    if runs.sum() == (width + 1) * (height + 1):  # early versions wrote each side one short
        width, height = width + 1, height + 1
    if runs.sum() != width * height or runs.min() < 0:
        raise ValueError("a mask's run lengths do not fit its box")
    if runs.max() > width * height or width * height > 4 * size.width * size.height:
        raise ValueError("a mask is larger than its photo")
    bitmap = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(height, width)
    return placed(bitmap, left, top, size)
