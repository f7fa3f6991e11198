"""A building's plan, and its sides."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from facade.measure.site.frame import Frame, Position
from facade.structures import Array, as_points


class Corner(NamedTuple):
    east: float
    north: float
    is_shared: bool = False  # whether the side that starts here touches a neighbour


Ring = list[Corner]  # with the building on its left


class Side(NamedTuple):
    """Seen from outside, it runs from left to right."""

    start: Corner
    end: Corner
    wing: int

    @property
    def is_shared(self) -> bool:
        return self.start.is_shared

    @property
    def ends(self) -> Array:
        return np.array([self.start[:2], self.end[:2]])

    @property
    def length(self) -> float:
        return math.dist(self.start[:2], self.end[:2])

    @property
    def azimuth(self) -> float:
        east, north = self.end.east - self.start.east, self.end.north - self.start.north
        return round(math.degrees(math.atan2(north, -east)), 6) % 360

    def at(self, metres: Array) -> Array:
        """(n, 2) the points that lie so far from its start."""
        start, end = self.ends
        return start + np.outer(metres, end - start) / self.length


@dataclass(frozen=True)
class Footprint:
    name: str
    wings: list[list[Ring]]  # each detached part: its outer ring, and then its courtyards
    origin: Position | None = None  # of the corners' metres; None for a plan that is on no map
    epsg: int | None = None  # a metric reference system that holds there

    @cached_property
    def sides(self) -> list[Side]:
        return [
            Side(start, end, wing)
            for wing, rings in enumerate(self.wings)
            for ring in rings
            for start, end in zip(ring, ring[1:] + ring[:1], strict=True)
        ]

    @cached_property
    def polygons(self) -> list[shapely.Polygon]:
        wings = ([np.array(ring)[:, :2] for ring in rings] for rings in self.wings)
        return [shapely.Polygon(outer, courtyards) for outer, *courtyards in wings]

    def positions(self, metres: Array) -> list[Position]:
        assert self.origin
        return as_points(Frame(self.origin).positions(metres))

    def rings(self) -> list[list[Position]]:
        return [self.positions(np.array(ring)[:, :2]) for rings in self.wings for ring in rings]

    def sides_around(self, position: Position) -> Array:
        """(S, 2, 2) the ends of each side, in metres east and north of a position."""
        assert self.origin
        ends = np.array([side.ends for side in self.sides])
        return Frame(position).metres(Frame(self.origin).positions(ends))
