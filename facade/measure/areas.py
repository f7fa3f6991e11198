"""How much of a wall can be seen, and how much of that its openings take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from facade.classes import OPENINGS
from facade.measure.outline import corners_of, fill
from facade.measure.plane import Plane
from facade.structures import Array, Instances, Mask, Size, project

MIN_SEEN = 0.02  # of a wall, below which it has no ratios


@dataclass(frozen=True, eq=False)
class Areas:
    """In the frontal view. Where openings overlap, only one of them has the shared part."""

    wall: float
    hidden: float  # a fraction of the wall
    openings: Array  # (N,) each one's area on the wall
    openings_seen: Array  # (N,) the part of that which is not hidden

    def ratio(self, chosen: Array) -> float | None:
        if 1 - self.hidden < MIN_SEEN:
            return None
        return min(float(self.openings_seen[chosen].sum()) / (self.wall * (1 - self.hidden)), 1.0)


def cover(
    wall: shapely.Polygon, hidden: Array | None, nearer: Sequence[shapely.Polygon], size: Size
) -> Mask:
    """What stands before a wall, in its box: trees and cars, and the walls of other buildings."""
    x0, y0, x1, y1 = wall.bounds
    rows, columns = slice(int(y0), math.ceil(y1)), slice(int(x0), math.ceil(x1))
    coarse = np.zeros((1, 1), bool) if hidden is None else hidden
    spread = cv2.resize(coarse.view(np.uint8), size[::-1], interpolation=cv2.INTER_LINEAR)
    covered = Mask(columns.start, rows.start, spread[rows, columns].astype(bool))
    for other in nearer:
        fill(covered, other, True)
    return covered


def wall_areas(wall: shapely.Polygon, plane: Plane, openings: Instances, covered: Mask) -> Areas:
    bare = Mask(covered.x, covered.y, np.zeros_like(covered.bitmap))
    fill(bare, wall, True)
    hidden = 0.0
    if covered.bitmap.any():
        hidden = plane.area(bare.within(covered)) / (plane.area(bare) or 1)

    areas, seen = np.zeros((2, len(openings)))
    for label in OPENINGS:  # a window takes its part of a door, and a door of a shop front
        for index in np.flatnonzero(openings.labels == label).tolist():
            part = openings.masks[index].within(bare)
            part.shifted(-bare.x, -bare.y).paint(bare.bitmap, False)
            areas[index] = seen[index] = plane.area(part)
            if hidden:
                seen[index] -= plane.area(part.within(covered))
    gross = shapely.Polygon(project(plane.to_frontal, corners_of(wall))).area
    return Areas(gross, min(hidden, 1.0), areas, seen.clip(min=0))
