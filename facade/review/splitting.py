"""Cutting one outline into two walls."""

from dataclasses import dataclass

import numpy as np
import shapely
from pydantic import with_config

from facade.errors import FacadeError
from facade.measure.outline import corners_of, largest_part
from facade.results.drawing import projected
from facade.structures import Points, project

Row = tuple[float, float, float]


@with_config(allow_inf_nan=False)
@dataclass(frozen=True)
class Split:
    outline: Points
    to_frontal: tuple[Row, Row, Row]
    at: tuple[float, float]  # in the photo

    def halves(self) -> list[Points]:
        """On either side of the wall's own upright through the point. The larger comes first."""
        to_frontal = np.array(self.to_frontal)
        wall = shapely.make_valid(shapely.Polygon(projected(to_frontal, self.outline)))
        left, top, right, bottom = wall.bounds
        cut = project(to_frontal, np.array(self.at))[0]
        if not left + 1 < cut < right - 1:
            raise FacadeError("choose a point on the wall")
        sides = shapely.box([left, cut], top, [cut, right], bottom)
        parts = sorted(map(largest_part, wall & sides), key=shapely.area, reverse=True)
        return [projected(np.linalg.inv(to_frontal), corners_of(part).tolist()) for part in parts]
