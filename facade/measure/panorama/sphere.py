"""From a panorama's pixels to directions, and back.

As in any camera, x runs right, y down and z ahead, which is the centre column.
"""

import math

import numpy as np
import shapely
from shapely import affinity

from facade.measure.camera import Camera
from facade.measure.outline import cut_borders
from facade.structures import Array

CURVE_STEP = math.radians(2)


def rays(camera: Camera, points: Array) -> Array:
    """(..., 3) unit vectors."""
    across, down = np.moveaxis((points - camera.principal_point) / _focal_length(camera), -1, 0)
    level = np.cos(down)
    return np.stack([level * np.sin(across), np.sin(down), level * np.cos(across)], axis=-1)


def pixels(camera: Camera, directions: Array) -> Array:
    x, y, z = np.moveaxis(directions, -1, 0)
    angles = np.stack([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))], axis=-1)
    return angles * _focal_length(camera) + np.array(camera.principal_point, angles.dtype)


def full_turn(camera: Camera) -> float:
    """In pixels. It is the photo's width, unless that was cropped."""
    return math.tau * _focal_length(camera)


def curve(camera: Camera, corners: Array) -> Array:
    """An outline whose sides are straight in the world. At the seam it runs on, to the right."""
    starts = rays(camera, corners)
    ends = np.roll(starts, -1, axis=0)
    counts = np.ceil(np.linalg.norm(ends - starts, axis=1) / CURVE_STEP).astype(int).clip(min=1)
    sides = map(np.linspace, starts, ends, counts + 1, strict=True)
    x, y = pixels(camera, np.vstack([side[:-1] for side in sides])).T
    x = np.unwrap(x, period=full_turn(camera))
    return np.column_stack([x + full_turn(camera) * (x.min() < -1), y])


def region(camera: Camera, corners: Array) -> shapely.Geometry:
    """What an outline covers in the photo: two pieces, if it lies across the seam."""
    whole = shapely.make_valid(shapely.Polygon(curve(camera, corners)), method="structure")
    both = whole | affinity.translate(whole, -full_turn(camera))
    return both & shapely.box(0, 0, camera.size.width, camera.size.height)


def goes_round(camera: Camera) -> bool:
    return full_turn(camera) <= camera.size.width + 1


def cropped_at(camera: Camera, corners: Array) -> list[str]:
    """The edges of a cropped panorama that an outline runs off."""
    cut = cut_borders(curve(camera, corners), camera.size)
    return [border for border in cut if border in ("top", "bottom") or not goes_round(camera)]


def _focal_length(camera: Camera) -> float:
    assert camera.focal_length
    return camera.focal_length
