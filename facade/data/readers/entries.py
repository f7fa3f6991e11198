"""From the shapes that a labelling tool saved to a Sample."""

from pathlib import Path

import numpy as np

from facade.classes import OCCLUDERS, OTHER
from facade.data.formats import labelme
from facade.data.formats.shapes import IGNORE, Entry, Shape
from facade.images import read_photo
from facade.structures import VOID, ClassMap, Instances, Sample, Size, Wall

# Later classes hide earlier ones in the class map. Classes not listed hide the facade alone.
PAINT_ORDER = {"facade": -1, "shop": 1, "door": 2, "window": 3, "blind": 4, "balcony": 5}


def picture_of(entry: Entry) -> tuple[Path, bytes | None]:
    return entry.photo, labelme.embedded_photo(entry.source) if entry.embedded else None


def load_entry(name: str, dataset: str, entry: Entry, classes: tuple[str, ...]) -> Sample:
    image = read_photo(*picture_of(entry))
    size = Size(*image.shape[:2])
    ids, masks, labels = np.zeros(size, np.uint8), [], []
    for shape in sorted(entry.shapes, key=lambda shape: PAINT_ORDER.get(shape.label, 0)):
        mask = shape.mask(size)
        mask.paint(ids, VOID if shape.label == IGNORE else classes.index(shape.label))
        if shape.label not in (IGNORE, OTHER):
            masks.append(mask)
            labels.append(shape.label)
    instances = Instances.from_masks(masks, labels)
    labelled = frozenset(classes) if entry.labelled is None else entry.labelled
    walls = _walls(entry.shapes, size) if "facade" in labelled else None
    knows_hidden = not labelled.isdisjoint(OCCLUDERS)
    hidden = instances.named(*OCCLUDERS).union(size).view(np.uint8) if knows_hidden else None
    return Sample(name, dataset, image, instances, ClassMap(ids, classes), labelled, walls, hidden)


def _walls(shapes: list[Shape], size: Size) -> list[Wall]:
    """The one that is marked as main comes first, and then the more prominent."""
    is_main = {_wall(shape, size): shape.is_main for shape in shapes if shape.label == "facade"}
    return sorted(is_main, key=lambda wall: (is_main[wall], wall.prominence(size)), reverse=True)


def _wall(shape: Shape, size: Size) -> Wall:
    is_polygon = len(shape.outlines) == 1
    outline = shape.outlines[0] if is_polygon else shape.mask(size).polygon()
    return Wall(outline.astype(float), storeys=shape.storeys)
