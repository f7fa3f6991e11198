"""Giving each of a photo's walls its place, and the size that follows from it."""

from collections.abc import Sequence
from dataclasses import replace

from facade.measure.camera import Camera
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import Frame
from facade.measure.site.match import Match
from facade.measure.site.matching import Claim, match_walls
from facade.measure.site.sighting import Sighting, sighting_of
from facade.measure.wall import SeenWall
from facade.structures import as_points


def placed(
    walls: Sequence[SeenWall], camera: Camera, footprints: Sequence[Footprint] | None
) -> list[SeenWall]:
    """`footprints` is None where the user gave none."""
    sightings = [sighting_of(wall) for wall in walls]
    matches = [Match()] * len(walls)
    if footprints is not None and walls:
        claims = [
            Claim(sighting, wall.given, not {"left", "right"}.isdisjoint(wall.cut_off))
            for wall, sighting in zip(walls, sightings, strict=True)
        ]
        matches = match_walls(claims, camera, footprints)
    return [
        replace(wall, match=match if match.side is not None else _seen(match, wall, seen, camera))
        for wall, seen, match in zip(walls, sightings, matches, strict=True)
    ]


def _seen(match: Match, wall: SeenWall, sighting: Sighting | None, camera: Camera) -> Match:
    """A wall on no footprint is placed by the camera alone, and is as sure as its compass."""
    if sighting is None or camera.heading is None:
        return match
    match = replace(match, azimuth=(camera.heading + sighting.facing) % 360)
    if not (camera.position and wall.scale):
        return match
    ends = sighting.ends(camera.heading, wall.span[0] * wall.scale.across)
    return replace(match, line=as_points(Frame(camera.position).positions(ends)))
