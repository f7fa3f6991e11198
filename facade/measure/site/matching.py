"""Which side of which footprint each of a photo's walls is.

The walls share one camera, so a wall that is plain to place helps to place the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from facade.files import plain_name
from facade.measure.camera import Camera
from facade.measure.given import Given
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import turn
from facade.measure.site.match import Match
from facade.measure.site.sighting import Sighting
from facade.measure.site.standpoints import COUNT, Fits, Standpoints
from facade.structures import Array

SURE, LIKELY = 0.9, 0.7  # the chance at which a match needs no look, and at which it is named
UNMAPPED = 3e-4  # the likelihood of a wall that is on no footprint
UNMAPPED_WITHOUT_HEADING = UNMAPPED / 5
MAX_TURN = 45  # degrees between a stated azimuth and its side's
MAX_WIDTH_ERROR = 0.1  # likely, in a width that follows from the camera's position


@dataclass(frozen=True)
class Claim:
    """What the photo shows of a wall, and what a person says of it."""

    sighting: Sighting | None
    given: Given
    is_cut: bool  # at the left or the right


def match_walls(
    claims: Sequence[Claim], camera: Camera, footprints: Sequence[Footprint]
) -> list[Match]:
    street = _Street(footprints, camera)
    allowed = [street.allowed(claim.given) for claim in claims]
    fits = [street.fits(claim, sides) for claim, sides in zip(claims, allowed, strict=True)]
    unmapped = UNMAPPED_WITHOUT_HEADING if camera.heading is None else UNMAPPED
    totals = [
        unmapped + np.bincount(each.standpoint, each.likelihood, COUNT) if each else np.ones(COUNT)
        for each in fits
    ]
    weights = np.exp(np.log(totals).sum(axis=0))  # of the standpoints, given every wall
    weights /= weights.sum()
    return [
        street.match(claim, sides, each, weights / total)
        for claim, sides, each, total in zip(claims, allowed, fits, totals, strict=True)
    ]


class _Street:
    """The sides that stand free."""

    def __init__(self, footprints: Sequence[Footprint], camera: Camera) -> None:
        self.camera = camera
        every = [(each, number) for each in footprints for number in range(len(each.sides))]
        is_free = np.array([not each.sides[number].is_shared for each, number in every], bool)
        self.sides = [side for side, free in zip(every, is_free, strict=True) if free]
        self.names = np.array([plain_name(each.name) for each, _ in self.sides], str)
        self.azimuths = np.array([each.sides[number].azimuth for each, number in self.sides])
        self.standpoints = None
        if camera.position and self.sides:
            ends = np.vstack([each.sides_around(camera.position) for each in footprints])
            self.standpoints = Standpoints(ends[is_free], camera.heading)

    def allowed(self, given: Given) -> Array:
        """(S,) whether each side agrees with what a person says."""
        allowed = np.ones(len(self.sides), bool)
        if given.building:
            allowed &= self.names == plain_name(given.building)
        if given.azimuth is not None:
            turns = np.where(allowed, np.abs(turn(self.azimuths - given.azimuth)), np.inf)
            closest = turns.min(initial=np.inf) if given.building else np.inf
            allowed &= turns <= min(closest + 10, MAX_TURN)
        return allowed

    def fits(self, claim: Claim, allowed: Array) -> Fits | None:
        if not (self.standpoints and claim.sighting):
            return None
        fits = self.standpoints.fits(claim.sighting)
        return replace(fits, likelihood=fits.likelihood * allowed[fits.side])

    def match(self, claim: Claim, allowed: Array, fits: Fits | None, weights: Array) -> Match:
        """`weights` make the wall's likelihoods at each standpoint into chances."""
        shares = fits.likelihood * weights[fits.standpoint] if fits else np.empty(0)
        chances = np.bincount(fits.side, shares, len(allowed)) if fits else np.zeros(len(allowed))
        is_located = chances.sum() > 1 - LIKELY
        if claim.given.building and allowed.any():
            chances = chances if is_located else allowed
            chances = chances / chances.sum()
        elif not is_located:
            return Match(doubt=self._why_none(claim))

        best, *others = np.argsort(-chances, kind="stable")
        doubt = "" if chances[best] >= SURE else self._rivals([best, *others[:1]], chances)
        if chances[best] < (SURE if self.camera.heading is None else LIKELY):
            return Match(self.sides[best][0].name if claim.given.building else "", doubt=doubt)
        footprint, number = self.sides[best]
        side = footprint.sides[number]
        stretch, is_whole = np.array([0, side.length]), not claim.is_cut
        if fits and is_located:
            own = shares * (fits.side == best)
            is_whole = bool(np.average(fits.whole, weights=own) > 0.5)
            if not is_whole:
                stretch, error = _stretch(fits, own * (1 - fits.whole), side.length)
                if error > MAX_WIDTH_ERROR and not claim.given.has_size:
                    doubt = doubt or "it is part of a side, so its size rests on the GPS position"
        is_known = is_whole or (is_located and stretch[1] - stretch[0] > 0.1)
        start, end = stretch.tolist()
        return Match(
            footprint.name,
            number,
            side.azimuth,
            (start, end) if is_known else None,
            is_whole,
            footprint.positions(side.at(stretch)),
            doubt,
        )

    def _why_none(self, claim: Claim) -> str:
        if claim.given.building:
            return "its building and azimuth fit no side of the footprints in sight"
        if not self.camera.position:
            return "the photo has no position, so the wall is on no footprint"
        if not self.sides:
            return "no footprint is in sight of the photo's position"
        return "the wall fits none of the footprints"

    def _rivals(self, sides: list[int], chances: Array) -> str:
        names = [
            f"{self.sides[side][0].name} facing {self.azimuths[side]:.0f}°"
            if chances[side] > (1 - chances[sides[0]]) / 5
            else "a wall with no footprint"
            for side in sides
        ]
        lacking = " without a heading" * (self.camera.heading is None)
        return f"the match is doubtful{lacking}: it may be {' or '.join(names)}"


def _stretch(fits: Fits, weights: Array, length: float) -> tuple[Array, float]:
    """The metres at which a wall starts and ends, and the likely relative error of its width."""
    widths = fits.stretch[:, 1] - fits.stretch[:, 0]
    middles = fits.stretch.mean(axis=1)
    width, middle = np.quantile(
        [widths, middles], 0.5, axis=1, weights=weights, method="inverted_cdf"
    )
    error = np.sqrt(np.average((widths - width) ** 2, weights=weights)) / max(width, 1e-6)
    start = np.clip(middle - width / 2, 0, 1 - width)
    return length * np.array([start, start + width]), float(error)
