"""The main facade of a class map, for weights that do not find walls."""

import cv2
import numpy as np

from facade.classes import nearest_class
from facade.images import scaled
from facade.measure.edges import middles
from facade.structures import Array, ClassMap, Instances, Mask, Size, Wall

WORKING_PIXELS = 250_000


def mapped_facade(class_map: ClassMap, openings: Instances) -> Wall | None:
    """The largest and most central stretch of facade, if possible one that holds an opening."""
    photo = Size(*class_map.ids.shape)
    size = scaled(photo, min((WORKING_PIXELS / class_map.ids.size) ** 0.5, 1))
    step = np.divide(photo, size)[::-1]
    ids = cv2.resize(class_map.ids, size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    parts_of_facade = [name for name in class_map.names if nearest_class(name, ["facade"])]
    facade = ClassMap(ids, class_map.names).where(*parts_of_facade)

    # Thin bridges do not make two buildings one.
    bridge = np.ones((min(size) // 50 | 1,) * 2, np.uint8)
    solid = cv2.morphologyEx(facade.view(np.uint8), cv2.MORPH_OPEN, bridge)
    count, parts, stats, centres = cv2.connectedComponentsWithStats(solid, connectivity=4)
    if count == 1:
        return None
    x, y = np.clip(middles(openings.boxes) // step, 0, np.subtract(size[::-1], 1)).astype(int).T
    with_openings = np.setdiff1d(parts[y, x], [0])
    candidates = with_openings if len(with_openings) else np.arange(1, count)
    centrality = 1 - np.abs(centres[candidates, 0] / size.width - 0.5)
    main = candidates[np.argmax(stats[candidates, cv2.CC_STAT_AREA] * centrality)]
    return Wall(Mask.tight(0, 0, _with_hidden_wall(parts == main)).polygon() * step)


def _with_hidden_wall(seen: Array) -> Array:
    """A sign, a tree or a car below the wall's top, and within its hull, stands before the wall."""
    (rim,), _ = cv2.findContours(seen.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(rim)
    within = cv2.fillConvexPoly(seen.astype(np.uint8), hull, 1).view(bool)
    return within & np.logical_or.accumulate(seen)
