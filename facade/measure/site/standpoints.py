"""How well a wall fits each side, from each of many places where the camera may have stood.

P standpoints, S sides, F fits. Metres are east and north of the camera's stated position.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtri

from facade.measure.site.frame import bearing, towards, turn
from facade.measure.site.rays import Hits, cast, cross
from facade.measure.site.sighting import Sighting
from facade.structures import Array

# The standard deviations in metres and degrees of a survey's instruments, and of a phone's.
SURVEY_ERROR, PHONE_ERROR = (0.5, 1.5), (4.0, 12.0)
SURVEYED = 0.25  # the share of photos that is expected to come from a survey
COUNT = 6_000
END_ERROR, FACING_ERROR = 2.0, 7.0  # degrees, in what a photo shows
# How likely each of these is, beside a wall that ends where its side does.
ENDS_BEHIND_ANOTHER, ENDS_EARLY, ENDS_LATE = 0.7, 0.02, 0.003
SEEN_OVER_ANOTHER, FACES_ELSEWHERE = 0.03, 0.003


@dataclass(frozen=True, eq=False)
class Fits:
    """One for each side that the wall's middle may lie on, from each standpoint."""

    standpoint: Array  # (F,) indices
    side: Array
    likelihood: Array
    whole: Array  # (F,) the chance that the wall is all of the side
    stretch: Array  # (F, 2) the fractions of the side at which it starts and ends


@cache
def _errors() -> tuple[Array, Array]:
    """(P, 2) metres and (P,) quantiles, spread evenly and the same in every run."""
    steps = 1.2207440846 ** -np.arange(1, 4)  # the golden ratio's sibling in three dimensions
    quantiles = (0.5 + np.outer(np.arange(COUNT), steps)) % 1
    return ndtri(quantiles[:, :2]), quantiles[:, 2]


class Standpoints:
    """They are drawn as a camera's errors are, so that all are equally likely."""

    def __init__(self, sides: Array, heading: float | None) -> None:
        """`sides` are (S, 2, 2) ends."""
        self.sides = sides
        offsets, quantiles = _errors()
        is_surveyed = np.arange(COUNT) < SURVEYED * COUNT
        metres, degrees = np.where(is_surveyed[:, None], SURVEY_ERROR, PHONE_ERROR).T
        self.places = offsets * metres[:, None]
        self.headings = 360 * quantiles if heading is None else heading + ndtri(quantiles) * degrees
        self.along = sides[:, 1] - sides[:, 0]

    def fits(self, wall: Sighting) -> Fits:
        hits = self._cast(wall.middle)
        standpoint, side = hits.ray, hits.side
        place, heading = self.places[standpoint], self.headings[standpoint]
        ends = self.sides[side] - place[:, None]
        seen = heading[:, None] + (wall.left, wall.right)
        early = turn(seen - bearing(ends)) * (1, -1)  # by how much the wall stops short
        rays, along = towards(seen), self.along[side, None]
        with np.errstate(divide="ignore"):
            fractions = cross(ends[:, :1], rays) / cross(rays, along)
        stretch = np.where(early > 0, fractions, (0, 1)).clip(0, 1)

        reach = np.linalg.norm(ends[:, :1] + stretch[..., None] * along, axis=2)
        beyond = wall.left - 2 * END_ERROR, wall.right + 2 * END_ERROR
        in_the_way = np.column_stack([self._cast(each).nearest[standpoint] for each in beyond])
        is_behind = (in_the_way < 0.8 * reach) & (early > END_ERROR)
        short = np.where(wall.is_cut, 1, np.where(is_behind, ENDS_BEHIND_ANOTHER, ENDS_EARLY))
        exact = _bell(early, END_ERROR)
        either = exact + (1 - exact) * np.where(early > 0, short, ENDS_LATE)
        whole = (exact / either).prod(axis=1) * (not any(wall.is_cut))

        azimuths = bearing(self.along) + 90
        facing = _bell(turn(heading + wall.facing - azimuths[side]), FACING_ERROR)
        in_sight = np.where(hits.is_first, 1, SEEN_OVER_ANOTHER)
        likelihood = either.prod(axis=1) * (facing + FACES_ELSEWHERE) * in_sight
        return Fits(standpoint, side, likelihood, whole, stretch)

    def _cast(self, angle: float) -> Hits:
        return cast(self.places, self.headings + angle, self.sides)


def _bell(errors: Array, deviation: float) -> Array:
    return np.exp(-0.5 * (errors / deviation) ** 2)
