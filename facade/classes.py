"""How class names relate to one another, and objects to class maps."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from facade.structures import VOID, ClassMap, Instances, Mask, Size

OTHER = "other"
OPENINGS = ("window", "door", "shop")
OBJECT_CLASSES = ("window", "door", "balcony", "shop")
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


def connected_objects(class_map: ClassMap) -> Instances:
    """Objects as the 4-connected regions of a class map."""
    masks, labels = [], []
    for name in OBJECT_CLASSES:
        pixels = class_map.where(name).view("uint8")
        _, regions, stats, _ = cv2.connectedComponentsWithStats(pixels, connectivity=4)
        for region, (x, y, width, height, area) in enumerate(stats[1:].tolist(), start=1):
            if area >= MIN_REGION_PIXELS:
                masks.append(Mask(x, y, regions[y : y + height, x : x + width] == region))
                labels.append(name)
    return Instances.from_masks(masks, labels)


def painted(instances: Instances, classes: Sequence[str], size: Size) -> ClassMap:
    """A class map for a model that has none."""
    names = (OTHER, *classes)
    ids = np.zeros(size, np.uint8)
    for index in np.argsort(instances.scores):
        mask = instances.masks[index]
        ids[mask.slices][mask.bitmap] = names.index(instances.labels[index])
    return ClassMap(ids, names)
