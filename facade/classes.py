"""How the data sets' class names relate to one another."""

from collections.abc import Collection

import cv2
import numpy as np

from facade.structures import VOID, ClassMap

OTHER = "other"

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
