"""Pascal VOC, as LabelImg, Roboflow and CVAT write it: an XML file for each photo."""

import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import polygon, rectangle
from facade.data.formats.shapes import BOXES, Entry, Shape, shape_label
from facade.structures import Array, Size


def is_voc(content: object) -> bool:
    return isinstance(content, Element) and content.tag == "annotation"


def read_voc(folder: LabelFolder, path: Path, root: Element) -> Iterator[Entry]:
    shapes = [
        Shape(shape_label(item.findtext("name")), [_outline(folder, item)])
        for item in root.iterfind("object")
        if item.findtext("deleted", "").strip() != "1"
    ]
    height, width = (int(float(root.findtext(f"size/{key}") or 0)) for key in ("height", "width"))
    with folder.skipping_orphan(path):
        written = root.findtext("filename", "").strip()
        # Copied and renumbered files keep the name of what is by now another photo.
        if Path(written).stem != path.stem and folder.has_photo_called(path.stem):
            written = path.stem
        photo = folder.photo_or_namesake(written, path)
        yield Entry(path, photo, shapes, Size(height, width) if height and width else None)


def _outline(folder: LabelFolder, item: Element) -> Array:
    if corners := item.findall("polygon/pt"):  # LabelMe on the web
        return polygon([_numbers(corner, "x", "y") for corner in corners])
    if numbers := [part.text for part in item.iterfind("polygon/*") if part.tag[0] in "xy"]:
        return polygon(numbers)
    folder.notes[BOXES] += 1
    if (turned := item.find("robndbox")) is not None:
        x, y, width, height, angle = _numbers(turned, "cx", "cy", "w", "h", "angle")
        degrees = math.degrees(angle)
        return rectangle(x - width / 2, y - height / 2, x + width / 2, y + height / 2, degrees)
    return rectangle(*_numbers(item, "bndbox/xmin", "bndbox/ymin", "bndbox/xmax", "bndbox/ymax"))


def _numbers(element: Element, *tags: str) -> list[float]:
    if absent := [tag for tag in tags if not element.findtext(tag)]:
        raise KeyError(absent[0])
    return [float(element.findtext(tag, "")) for tag in tags]
