"""How well a wall fits each side, from each of many places where the camera may have stood.

P standpoints, S sides, F fits. Metres are east and north of the camera's stated position.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from facade.measure.site.frame import bearing, towards, turn
from facade.measure.site.rays import cast, cross
from facade.measure.site.sighting import Sighting
from facade.structures import Array

# Standard deviations in metres and degrees, each with its number of standpoints: a survey's
# instruments, a phone, and a phone among tall buildings.
ERRORS = {(0.5, 1.5): 1_200, (4.0, 12.0): 3_600, (9.0, 25.0): 1_200}
COUNT = sum(ERRORS.values())
END_ERROR, FACING_ERROR = 2.0, 7.0  # degrees, in what a photo shows
# How likely each of these is, beside a wall that ends where its side does.
ENDS_BEHIND_ANOTHER, ENDS_EARLY, ENDS_LATE = 0.7, 0.02, 0.003
SEEN_OVER_ANOTHER, FACES_ELSEWHERE = 0.03, 0.003
MAX_OVERRUN = 3  # lengths of a side, for a ray that runs almost along it


class Extent(NamedTuple):
    """How much of its side a wall is."""

    fractions: tuple[float, float] | None  # at which it starts and ends
    is_whole: bool = False
    error: float = 0  # likely, in its width, as a share of that


WHOLE = Extent((0, 1), is_whole=True)


@dataclass(frozen=True, eq=False)
class Fits:
    """One for each side that the wall's middle may lie on, from each standpoint."""

    standpoint: Array  # (F,) indices
    side: Array
    likelihood: Array
    whole: Array  # (F,) the chance that the wall is all of the side
    stretch: Array  # (F, 2) the fractions of the side at which it starts and ends

    def times(self, factors: Array) -> Fits:
        return replace(self, likelihood=self.likelihood * factors)

    def extent_on(self, side: int) -> Extent:
        weights = self.likelihood * (self.side == side)
        if np.average(self.whole, weights=weights) > 0.5:
            return WHOLE
        weights *= 1 - self.whole
        widths, middles = np.diff(self.stretch)[:, 0], self.stretch.mean(axis=1)
        width, middle = np.quantile(
            [widths, middles], 0.5, axis=1, weights=weights, method="inverted_cdf"
        ).tolist()
        spread = np.sqrt(np.average((widths - width) ** 2, weights=weights))
        fractions = middle - width / 2, middle + width / 2
        return Extent(fractions, error=float(spread) / max(width, 1e-6))


@cache
def _spread() -> tuple[Array, Array]:
    """(P, 2) metres and (P,) quantiles, spread evenly and the same in every run."""
    steps = 1.2207440846 ** -np.arange(1, 4)  # the golden ratio's sibling in three dimensions
    quantiles = (0.5 + np.outer(np.arange(COUNT), steps)) % 1
    return ndtri(quantiles[:, :2]), quantiles[:, 2]


class Standpoints:
    """They are drawn as a camera's errors are, so that all are equally likely."""

    def __init__(self, sides: Array, heading: float | None) -> None:
        """`sides` are (S, 2, 2) ends."""
        self.sides = sides
        offsets, quantiles = _spread()
        metres, degrees = np.repeat([*ERRORS], [*ERRORS.values()], axis=0).T
        self.places = offsets * metres[:, None]
        self.headings = 360 * quantiles if heading is None else heading + ndtri(quantiles) * degrees
        self.along = sides[:, 1] - sides[:, 0]

    def fits(self, wall: Sighting) -> Fits:
        hits = cast(self.places, self.headings + wall.middle, self.sides)
        standpoint, side = hits.ray, hits.side
        place, heading = self.places[standpoint], self.headings[standpoint]
        ends = self.sides[side] - place[:, None]
        seen = heading[:, None] + (wall.left, wall.right)
        early = turn(seen - bearing(ends)) * (1, -1)  # by how much the wall stops short
        rays, along = towards(seen), self.along[side, None]
        fractions = cross(ends[:, :1], rays) / np.minimum(cross(rays, along), -1e-6)
        stretch = fractions.clip(-MAX_OVERRUN, 1 + MAX_OVERRUN)

        reach = np.linalg.norm(ends[:, :1] + stretch[..., None] * along, axis=2)
        beyond = wall.left - 2 * END_ERROR, wall.right + 2 * END_ERROR
        may_be_behind = (early > END_ERROR) & np.logical_not(wall.is_cut)
        in_the_way = [
            self._nearest(angle, standpoint[is_asked])[standpoint]
            for angle, is_asked in zip(beyond, may_be_behind.T, strict=True)
        ]
        is_behind = may_be_behind & (np.column_stack(in_the_way) < 0.8 * reach)
        short = np.where(wall.is_cut, 1, np.where(is_behind, ENDS_BEHIND_ANOTHER, ENDS_EARLY))
        exact = _bell(early, END_ERROR)
        either = exact + (1 - exact) * np.where(early > 0, short, ENDS_LATE)
        whole = (exact / either).prod(axis=1) * (not any(wall.is_cut))

        azimuths = bearing(self.along) + 90
        facing = _bell(turn(heading + wall.facing - azimuths[side]), FACING_ERROR)
        in_sight = np.where(hits.is_first, 1, SEEN_OVER_ANOTHER)
        likelihood = either.prod(axis=1) * (facing + FACES_ELSEWHERE) * in_sight
        return Fits(standpoint, side, likelihood, whole, stretch)

    def prominence(self) -> Array:
        """(S,) how much each side fills the view all round, with the near ones counting most."""
        hits = cast(np.zeros((360, 2)), np.arange(360), self.sides)
        return np.bincount(hits.side, hits.is_first / hits.distance**2, len(self.sides))

    def _nearest(self, angle: float, standpoints: Array) -> Array:
        """(P,) the distance to the first side that way; infinite from the other standpoints."""
        asked = np.flatnonzero(np.bincount(standpoints))
        nearest = np.full(COUNT, np.inf)
        nearest[asked] = cast(self.places[asked], self.headings[asked] + angle, self.sides).nearest
        return nearest


def _bell(errors: Array, deviation: float) -> Array:
    return np.exp(-0.5 * (errors / deviation) ** 2)
