"""One building: its plan, its height, and each side as measured, assumed or shared."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from facade.measure.buildings.parts import PhotoWall, best, mean, storeys_of
from facade.measure.buildings.plans import rectangle
from facade.measure.buildings.sides import MeasuredSide, by_azimuth
from facade.measure.site.footprint import Footprint, Side
from facade.measure.site.frame import turn

MAX_HEIGHT_RATIO = 1.4  # between two sides; a gable makes some of it
MAX_TURN = 10  # degrees by which an assumed plan may turn a side


class Basis(StrEnum):
    MEASURED = "measured"
    ASSUMED = "assumed"  # unseen, so it takes the building's mean
    SHARED = "adiabatic"  # with a neighbour


@dataclass(frozen=True, eq=False)
class BuildingSide:
    number: int  # from 1, anticlockwise
    edge: Side | None  # None in a building that has no plan
    measured: MeasuredSide | None

    @property
    def basis(self) -> Basis:
        if self.measured:
            return Basis.MEASURED
        return Basis.SHARED if self.edge and self.edge.is_shared else Basis.ASSUMED


@dataclass(frozen=True, eq=False)
class Building:
    name: str
    walls: list[PhotoWall]  # all that are said to be its own, also those that cannot be used

    @cached_property
    def footprint(self) -> Footprint | None:
        return next((wall.footprint for wall in self._with_ratios if wall.footprint), None)

    @property
    def plan(self) -> Footprint | None:
        """Its footprint, or an assumed rectangle, or None if it has neither one nor a size."""
        return self._layout[0]

    @cached_property
    def sides(self) -> list[BuildingSide]:
        plan, measured = self._layout
        edges = plan.sides if plan else [None] * len(measured)
        return [BuildingSide(n + 1, edge, measured.get(n)) for n, edge in enumerate(edges)]

    @cached_property
    def used(self) -> list[PhotoWall]:
        return [wall for side in self._layout[1].values() for wall in side.walls]

    @cached_property
    def height(self) -> float | None:
        """The median by width, which one poor outline cannot move."""
        if not (walls := self._giving_height):
            return None
        heights, widths = np.array([(w.mean_height, w.figures.width_m) for w in walls], float).T
        return float(np.quantile(heights, 0.5, weights=widths, method="inverted_cdf"))

    @cached_property
    def storeys(self) -> int | None:
        return storeys_of(self.used)

    def area(self, side: BuildingSide) -> float | None:
        """As measured, where the plan is only assumed."""
        if side.measured and not self.footprint:
            return side.measured.total("wall_area_m2")
        return side.edge.length * self.height if side.edge and self.height else None

    def azimuth(self, side: BuildingSide) -> float | None:
        if side.measured and not self.footprint:
            return side.measured.azimuth
        is_oriented = any(wall.figures.azimuth is not None for wall in self.used)
        return side.edge.azimuth if side.edge and is_oriented else None

    def ratio(self, column: str, sides: list[BuildingSide] | None = None) -> float | None:
        """Over the measured sides, or those among `sides`, by area if all have one."""
        measured = {side: side.measured for side in sides or self.sides if side.measured}
        areas = [self.area(side) or 0 for side in measured]
        ratios = [each.ratio(column) for each in measured.values()]
        return mean(ratios, areas if all(areas) else [1] * len(areas))

    def side_ratio(self, side: BuildingSide, column: str) -> float | None:
        if side.measured:
            return side.measured.ratio(column)
        return 0.0 if side.basis is Basis.SHARED else self._means[column]

    def doubts(self) -> Iterator[str]:
        heights = [wall.mean_height or 0 for wall in self._giving_height]
        if heights and not self._giving_height[0].has_full_height:
            yield "no photo shows its whole height"
        elif heights and max(heights) > MAX_HEIGHT_RATIO * min(heights):
            yield f"its walls are {min(heights):.1f} to {max(heights):.1f} m high"
        for side in self.sides:
            azimuth = self.azimuth(side)
            if (
                side.edge
                and azimuth is not None
                and abs(turn(azimuth - side.edge.azimuth)) > MAX_TURN
            ):
                yield "its sides do not make a rectangle, so the model turns some of them"

    @cached_property
    def _means(self) -> dict[str, float | None]:
        """What an unseen side takes. It is given no door."""
        glazed = "window_wall_ratio", "shop_wall_ratio", "glazing_ratio"
        return {column: self.ratio(column) for column in glazed} | {"door_wall_ratio": 0.0}

    @cached_property
    def _with_ratios(self) -> list[PhotoWall]:
        return [wall for wall in self.walls if wall.figures.glazing_ratio is not None]

    @cached_property
    def _giving_height(self) -> list[PhotoWall]:
        sized = [wall for wall in self.used if wall.mean_height]
        return best(
            sized, lambda w: (not w.has_full_height, w.figures.size_from == "position", w.distrust)
        )

    @cached_property
    def _layout(self) -> tuple[Footprint | None, dict[int, MeasuredSide]]:
        if self.footprint:
            walls = defaultdict(list)
            for wall in self._with_ratios:
                if wall.footprint == self.footprint and wall.match.side is not None:
                    walls[wall.match.side].append(wall)
            return self.footprint, {side: MeasuredSide(each) for side, each in walls.items()}
        sides = by_azimuth(self._with_ratios)
        if any(wall.mean_height for side in sides for wall in side.walls):
            return rectangle(self.name, sides)
        return None, dict(enumerate(sides))
