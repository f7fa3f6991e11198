"""Which views of a panorama to look at first."""

from collections.abc import Sequence

import numpy as np
import shapely

from facade.measure.camera import Camera
from facade.measure.panorama.view import View, views_all_round
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import bearing, turn
from facade.measure.site.rays import cast
from facade.structures import Array

MIN_DEGREES = 5  # of a side that must be in sight
MIN_WIDTH_SHARE = 0.2  # of a side's length, that it must turn to the camera
MARGIN = 15  # degrees beside a side, for the errors of the camera's position and heading
HALF_ANGLES = 30, 80  # degrees; in a narrower view a model cannot tell where a wall ends
BELOW, ABOVE = 8, 32  # metres from the camera's height that a first view takes in


def first_views(camera: Camera, footprints: Sequence[Footprint] | None) -> list[View]:
    """One for each side in sight or, if none is known to be, views all round."""
    if not (footprints and camera.position and camera.heading is not None):
        return views_all_round(camera)
    sides = np.vstack([footprint.sides_around(camera.position) for footprint in footprints])
    hits = cast(np.zeros((360, 2)), np.arange(360), sides)
    degrees = np.bincount(hits.side[hits.is_first], minlength=len(sides))
    in_sight = filter(_is_turned_to_camera, sides[degrees >= MIN_DEGREES])
    return [_view(camera, camera.heading, ends) for ends in in_sight] or views_all_round(camera)


def _is_turned_to_camera(ends: Array) -> bool:
    slant = np.radians(bearing(ends[1] - ends[0]) - _middle_and_span(ends)[0])
    return bool(np.sin(slant) > MIN_WIDTH_SHARE)


def _middle_and_span(ends: Array) -> tuple[float, float]:
    left, right = bearing(ends).tolist()
    span = (right - left) % 360
    return left + span / 2, span


def _view(camera: Camera, heading: float, ends: Array) -> View:
    middle, span = _middle_and_span(ends)
    distance = shapely.LineString(ends).distance(shapely.Point(0, 0))
    below, above = np.degrees(np.arctan2((BELOW, ABOVE), distance)).tolist()
    half_angles = np.clip((span / 2 + MARGIN, (above + below) / 2), *HALF_ANGLES)
    yaw = float(turn(middle - heading))
    return View.towards(camera, yaw, (above - below) / 2, np.tan(np.radians(half_angles)))
