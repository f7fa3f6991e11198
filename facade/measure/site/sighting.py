"""A wall as seen from above: the directions in which its ends lie, and the way that it faces."""

from dataclasses import dataclass

import numpy as np

from facade.measure.site.frame import bearing, towards, turn
from facade.measure.wall import SeenWall
from facade.structures import Array


@dataclass(frozen=True)
class Sighting:
    """Degrees clockwise from the camera's heading. None of them depends on the camera's height."""

    left: float
    right: float
    facing: float
    is_cut: tuple[bool, bool]  # whether the photo ends before the wall does, at the left and right

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def ends(self, heading: float, width: float) -> Array:
        """(2, 2) where a wall of that width stands, in metres east and north of the camera."""
        bearings = np.array([self.left, self.right])
        from_square_on = np.radians(bearings - self.facing + 180)
        distance = width / np.ptp(np.tan(from_square_on))
        return towards(bearings + heading) * (distance / np.cos(from_square_on))[:, None]


def sighting_of(wall: SeenWall) -> Sighting | None:
    """None if the perspective is not known."""
    if wall.plane.to_rays is None:
        return None
    along = wall.frontal_corners[:, 0]
    points = [*wall.corners[[along.argmin(), along.argmax()]], wall.scene.camera.principal_point]
    rays = np.column_stack([points, np.ones(3)]) @ wall.plane.to_rays.T
    left, right, ahead = turn(bearing(rays[:, [0, 2]])).tolist()  # from the way into the wall
    turned = (wall.view.yaw if wall.view else 0) - ahead
    is_cut = "left" in wall.cut_off, "right" in wall.cut_off
    return Sighting(left + turned, right + turned, 180 + turned, is_cut)
