"""Looking along the ground. R rays, S sides, H hits."""

from typing import NamedTuple

import numpy as np

from facade.measure.site.frame import towards
from facade.structures import Array

MIN_DISTANCE = 0.5
PAIRS_AT_ONCE = 50_000  # of a ray and a side: so few stay in the processor's cache


class Hits(NamedTuple):
    ray: Array  # (H,) indices
    side: Array
    distance: Array
    nearest: Array  # (R,) distances; infinite for a ray that meets nothing

    @property
    def is_first(self) -> Array:
        return self.distance <= self.nearest[self.ray]


def cast(places: Array, bearings: Array, sides: Array) -> Hits:
    """Wherever a ray from its (R, 2) place meets the front of one of (S, 2, 2) sides."""
    rays, starts, along = towards(bearings), sides[:, 0], sides[:, 1] - sides[:, 0]
    ray, side = _crossings(places, rays, sides)
    direction = along.take(side, axis=0)  # many times quicker than indexing
    to_start = starts.take(side, axis=0) - places.take(ray, axis=0)
    across = np.minimum(cross(rays.take(ray, axis=0), direction), -1e-9)
    distance = cross(to_start, direction) / across
    ahead = np.flatnonzero(distance > MIN_DISTANCE)
    nearest = np.full(len(rays), np.inf)
    np.minimum.at(nearest, ray[ahead], distance[ahead])
    return Hits(ray[ahead], side[ahead], distance[ahead], nearest)


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _crossings(places: Array, rays: Array, sides: Array) -> tuple[Array, Array]:
    """Each ray and side such that the side starts left of the ray's line, and ends right of it."""
    lines = np.column_stack([rays[:, 1], -rays[:, 0], cross(rays, places)]).astype(np.float32)
    starts, ends = np.insert(sides, 2, 1, axis=2).transpose(1, 2, 0).astype(np.float32, order="C")
    crosses = np.empty((len(rays), len(sides)), bool)
    step = PAIRS_AT_ONCE // (len(sides) + 1) + 1
    for first in range(0, len(rays), step):
        some = slice(first, first + step)
        crosses[some] = (lines[some] @ starts <= 0) & (lines[some] @ ends > 0)
    return np.divmod(np.flatnonzero(crosses), len(sides))
