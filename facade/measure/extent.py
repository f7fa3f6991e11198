"""Which part of a photo is its main facade."""

from dataclasses import dataclass

import cv2
import numpy as np

from facade.classes import OPENINGS, nearest_class
from facade.images import scaled
from facade.structures import Array, ClassMap, Instances, Size

WORKING_PIXELS = 250_000  # ratios need no more
PIXELS_AN_OBJECT = 1_000  # unless there are very many windows


@dataclass(frozen=True, eq=False)
class Extent:
    """The main facade, on a reduced copy of the class map."""

    class_map: ClassMap
    inside: Array  # (h, w) bool
    step: Array  # a reduced pixel's width and height in the photo

    @property
    def outline(self) -> Array:
        """(n, 2) points in the photo."""
        contours, _ = cv2.findContours(
            self.inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        return (max(contours, key=len)[:, 0] + 0.5) * self.step

    def holds(self, instances: Instances) -> Array:
        return self.inside[_centre_cells(instances, self.step, self.inside.shape)]


def main_facade(class_map: ClassMap, instances: Instances, is_certain: bool) -> Extent | None:
    """The largest and most central stretch of wall.

    Unless it `is_certain` that there is a facade, one with no opening is not taken for one.
    """
    photo = Size(*class_map.ids.shape)
    pixels = max(WORKING_PIXELS, PIXELS_AN_OBJECT * len(instances))
    size = scaled(photo, min((pixels / class_map.ids.size) ** 0.5, 1))
    ids = cv2.resize(class_map.ids, size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    reduced, step = ClassMap(ids, class_map.names), np.divide(photo, size)[::-1]
    if "facade" not in reduced.names:
        return None
    wall = reduced.where(*(name for name in reduced.names if nearest_class(name, ["facade"])))

    # Thin bridges do not make two buildings one.
    bridge = np.ones((min(size) // 50 | 1,) * 2, np.uint8)
    solid = cv2.morphologyEx(wall.view(np.uint8), cv2.MORPH_OPEN, bridge)
    _, parts, stats, centres = cv2.connectedComponentsWithStats(solid, connectivity=4)
    candidates = np.setdiff1d(parts[_centre_cells(instances.named(*OPENINGS), step, size)], [0])
    if is_certain and not len(candidates):
        candidates = np.arange(1, len(stats))
    if not len(candidates):
        return None
    centrality = 1 - np.abs(centres[candidates, 0] / size.width - 0.5)
    main = candidates[np.argmax(stats[candidates, cv2.CC_STAT_AREA] * centrality)]

    return Extent(reduced, _with_hidden_wall(parts == main), step)


def _with_hidden_wall(seen: Array) -> Array:
    """A sign, a tree or a car below the wall's top, and within its hull, stands before the wall."""
    (rim,), _ = cv2.findContours(seen.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(rim)
    within = cv2.fillConvexPoly(seen.astype(np.uint8), hull, 1).view(bool)
    return within & np.logical_or.accumulate(seen)


def _centre_cells(instances: Instances, step: Array, size: tuple[int, ...]) -> tuple[Array, Array]:
    centres = (instances.boxes[:, :2] + instances.boxes[:, 2:]) / 2 / step
    x, y = np.clip(centres.astype(int), 0, np.subtract(size[::-1], 1)).T
    return y, x
