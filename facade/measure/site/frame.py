"""A flat map around one place, in metres east and north of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from facade.structures import Array

Position = tuple[float, float]  # latitude and longitude, in degrees
EQUATOR_RADIUS, SQUARED_ECCENTRICITY = 6_378_137, 0.00669438  # of WGS 84


@dataclass(frozen=True)
class Frame:
    """Its north is true north, unlike a projection's. It serves for a few hundred metres."""

    origin: Position

    @cached_property
    def _metres_in_a_degree(self) -> Array:
        latitude = math.radians(self.origin[0])
        flattening = 1 - SQUARED_ECCENTRICITY * math.sin(latitude) ** 2
        radii = (1 - SQUARED_ECCENTRICITY) / flattening, math.cos(latitude)
        return np.radians(radii) * EQUATOR_RADIUS / math.sqrt(flattening)

    def metres(self, positions: ArrayLike) -> Array:
        """(..., 2) latitudes and longitudes to east and north."""
        return (turn(np.subtract(positions, self.origin)) * self._metres_in_a_degree)[..., ::-1]

    def positions(self, metres: ArrayLike) -> Array:
        return turn(np.asarray(metres)[..., ::-1] / self._metres_in_a_degree + self.origin)


def turn(degrees: ArrayLike) -> Array:
    """The same angles, from -180 to 180."""
    return (np.asarray(degrees) + 180) % 360 - 180


def towards(bearings: ArrayLike) -> Array:
    """(..., 2) unit vectors of east and north."""
    radians = np.radians(bearings)
    return np.stack([np.sin(radians), np.cos(radians)], axis=-1)


def bearing(vectors: Array) -> Array:
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 1])) % 360
