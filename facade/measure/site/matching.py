"""Which side of which footprint each of a photo's walls is.

The walls share one camera, so a wall that is plain to place helps to place the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facade.files import plain_name
from facade.measure.camera import Camera
from facade.measure.given import MIN_METRES, Given
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import turn
from facade.measure.site.match import Match
from facade.measure.site.sighting import Sighting
from facade.measure.site.standpoints import COUNT, WHOLE, Extent, Fits, Standpoints
from facade.structures import Array

SURE, LIKELY = 0.9, 0.7  # the chance at which a match needs no look, and at which it is named
UNMAPPED = 3e-4  # the likelihood of a wall that is on no footprint
UNMAPPED_WITHOUT_HEADING = UNMAPPED / 5
MIN_RIVAL = 0.03  # the chance of a second side that is worth naming
PLAIN = 0.75  # of the prominence of all buildings, that one needs in a photo with no heading
MAX_TURN = 45  # degrees between a stated azimuth and its side's
MAX_OVERHANG = 0.15  # of a wall's width, beyond the end of its side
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
        street.match(claim, sides, each and each.times((weights / total)[each.standpoint]))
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
        return fits.times(allowed[fits.side])

    def match(self, claim: Claim, allowed: Array, fits: Fits | None) -> Match:
        """The likelihoods of `fits` are chances here."""
        chances = np.bincount(fits.side, fits.likelihood, len(allowed)) if fits else 0 * allowed
        is_located = chances.sum() > 1 - LIKELY
        is_named = bool(claim.given.building and allowed.any())
        if not (is_located or is_named):
            return Match(doubt=self._why_none(claim))
        if is_named:
            chances = chances / chances.sum() if is_located else allowed / allowed.sum()
        best = int(chances.argmax())
        footprint, number = self.sides[best]
        if chances[best] < LIKELY or not (is_named or self._is_plain(best, chances)):
            return Match(footprint.name if is_named else "", doubt=self._doubt(chances))

        side = footprint.sides[number]
        extent = Extent(None) if claim.is_cut else WHOLE
        if fits and is_located:
            extent = fits.extent_on(best)
        doubt = "" if chances[best] >= SURE else self._doubt(chances)
        start, end = np.multiply(extent.fractions or (0, 1), side.length).tolist()
        if max(-start, end - side.length) > MAX_OVERHANG * (end - start):
            doubt = doubt or "it runs past the end of its side, so it may take in a neighbour"
        elif extent.error > MAX_WIDTH_ERROR and not claim.given.has_size:
            doubt = doubt or "it is part of a side, so its size rests on the camera's position"
        stretch = (start, end) if extent.fractions and end - start >= MIN_METRES else None
        line = footprint.positions(side.at(np.array([start, end])))
        return Match(footprint.name, number, side.azimuth, stretch, extent.is_whole, line, doubt)

    def _is_plain(self, side: int, chances: Array) -> bool:
        """Without a heading, no other building may come into question, whatever its shape."""
        if self.camera.heading is not None or not self.standpoints:
            return True
        prominence = self.standpoints.prominence()
        own = prominence[self.names == self.names[side]].sum()
        return bool(chances[side] >= SURE and own > PLAIN * prominence.sum())

    def _why_none(self, claim: Claim) -> str:
        if claim.given.building:
            return "its building and azimuth fit no side of the footprints in sight"
        if not self.camera.position:
            return "the photo has no position, so the wall is on no footprint"
        if not self.sides:
            return "no footprint is in sight of the photo's position"
        return "the wall fits none of the footprints"

    def _doubt(self, chances: Array) -> str:
        first, *second = (
            f"{self.sides[side][0].name} facing {self.azimuths[side]:.0f}°"
            for side in np.argsort(-chances, kind="stable")[:2]
            if chances[side] > min(chances.max() / 2, MIN_RIVAL)
        )
        lacking = " without a heading" * (self.camera.heading is None)
        return f"the match is doubtful{lacking}: it may be {' or '.join([first, *second])}"
