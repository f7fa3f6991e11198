"""Looking along the ground. R rays, S sides, H hits."""

from typing import NamedTuple

import numpy as np

from facade.measure.site.frame import towards
from facade.structures import Array

MIN_DISTANCE = 0.5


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
    to_start = cross(rays, places)[:, None].astype(np.float32) - _crosses(rays, starts)
    across = _crosses(rays, along)
    ray, side = np.nonzero((across < to_start) & (to_start <= 0))
    distance = cross(starts[side] - places[ray], along[side]) / across[ray, side]
    is_ahead = distance > MIN_DISTANCE
    nearest = np.full(len(rays), np.inf)
    np.minimum.at(nearest, ray[is_ahead], distance[is_ahead])
    return Hits(ray[is_ahead], side[is_ahead], distance[is_ahead], nearest)


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _crosses(first: Array, second: Array) -> Array:
    """(n, m) of every pair."""
    return first.astype(np.float32) @ (second[:, ::-1] * (1, -1)).T.astype(np.float32)
