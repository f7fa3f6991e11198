"""How class names relate to one another, and objects to class maps."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from facade.structures import VOID, Array, ClassMap, Instances, Mask, Size

OTHER = "other"
OPENINGS = ("window", "door", "shop")
OBJECT_CLASSES = ("window", "door", "balcony", "shop")
OCCLUDERS = ("vegetation", "car", "fence")
MIN_REGION_PIXELS = 16

# What a class counts as where it has no name of its own. Anything else counts as OTHER.
PART_OF = {"blind": "window"} | dict.fromkeys(
    ("window", "door", "balcony", "shop", "cornice", "sill", "deco", "molding", "pillar"), "facade"
)


def nearest_class(name: str, available: Collection[str]) -> str | None:
    """The class itself or the first whole that it is a part of, if any is available."""
    while name not in available:
        if name == OTHER:
            return None
        name = PART_OF.get(name, OTHER)
    return name


def regrouped(
    class_map: ClassMap, names: tuple[str, ...], only: Collection[str] | None = None
) -> ClassMap:
    """The map in other classes, using `only` some if given. What fits none becomes void."""
    available = set(names) if only is None else set(names) & set(only)
    table = np.full(256, VOID, np.uint8)
    for index, name in enumerate(class_map.names):
        if target := nearest_class(name, available):
            table[index] = names.index(target)
    return ClassMap(cv2.LUT(class_map.ids, table), names)


def connected_masks(pixels: Array) -> list[Mask]:
    """The 4-connected regions of a boolean image."""
    _, regions, stats, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8), connectivity=4)
    return [
        Mask(x, y, regions[y : y + height, x : x + width] == region)
        for region, (x, y, width, height, _) in enumerate(stats[1:].tolist(), start=1)
    ]


def connected_objects(class_map: ClassMap) -> Instances:
    """Objects as the connected regions of a class map."""
    found = [
        (mask, name)
        for name in OBJECT_CLASSES
        if name in class_map.names
        for mask in connected_masks(class_map.where(name))
        if mask.area >= MIN_REGION_PIXELS
    ]
    return Instances.from_masks([mask for mask, _ in found], [name for _, name in found])


def painted(instances: Instances, classes: Sequence[str], size: Size) -> ClassMap:
    """A class map for a model that has none."""
    names = (OTHER, *classes)
    ids = np.zeros(size, np.uint8)
    surest_last = instances[np.argsort(instances.scores)]
    surest_last.paint(ids, map(names.index, surest_last.labels))
    return ClassMap(ids, names)
