"""A wall's plane: the view in which it is seen square on, and areas in that view."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from facade.measure import pose
from facade.measure.camera import Camera
from facade.measure.edges import lengths, longest, middles
from facade.measure.outline import along_borders, corners_of, sides, without_gables
from facade.structures import Array, Instances, Mask, project, translation

# By how much the end of an edge may be misplaced, in units of the photo's long side.
PHOTO_SLACK, DRAWN_SLACK, FOUND_SLACK = 0.0006, 0.0006, 0.02
BEND = np.radians(0.3)  # that lenses and builders leave in any edge of a photo
MARGIN = 0.01  # around an outline, in which edges still belong to the wall
MAX_EDGES = 200
MAX_DEPTH_RATIO = 20  # of a wall's far end to its near end
AREA_SAMPLES = 2_000


@dataclass(frozen=True, eq=False)
class Plane:
    """In the frontal view the wall starts at (0, 0), y runs down, and a unit is about a pixel."""

    to_frontal: Array  # 3 x 3, from the photo
    view_angle: float | None  # degrees from square on; None where no perspective was found
    aspect_error: float  # the likely relative error in the wall's height over its width
    to_rays: Array | None = None  # 3 x 3, from the photo to rays along, down and into the wall

    def area(self, mask: Mask) -> float:
        """What a mask's pixels cover in the frontal view."""
        if not (pixels := mask.area):
            return 0.0
        step = math.isqrt(mask.bitmap.size // AREA_SAMPLES) + 1
        sample = mask.bitmap[::step, ::step]
        rows, columns = np.divmod(np.flatnonzero(sample), sample.shape[1])  # quicker than nonzero
        if not len(rows):
            rows, columns = np.nonzero(mask.bitmap)
            step = 1
        a, b, c = self.to_frontal[2]
        nearness = a * (mask.x + step * columns + 0.5) + b * (mask.y + step * rows + 0.5) + c
        magnification = np.linalg.det(self.to_frontal) / (nearness * nearness * nearness)
        return float(pixels * magnification.sum() / len(rows))

    def boxes(self, objects: Instances) -> Array:
        """(N, 4) frontal boxes: around each mask's middle, and as spread out as its pixels."""
        moments = [cv2.moments(mask.bitmap.view(np.uint8)) for mask in objects.masks]
        keys = "m00", "m10", "m01", "mu20", "mu11", "mu11", "mu02"
        sums = np.array([[moment[key] for key in keys] for moment in moments]).reshape(-1, 7)
        means = sums[:, 1:] / sums[:, :1]
        centres = np.reshape([(mask.x, mask.y) for mask in objects.masks], (-1, 2)) + means[:, :2]
        mapped = project(self.to_frontal, centres[:, None] + 0.5 + np.eye(3, 2, k=-1))
        middle, stretch = mapped[:, 0], mapped[:, 1:] - mapped[:, :1]
        # A rectangle's side is the root of 12 times its variance.
        spread = 12 * means[:, 2:].reshape(-1, 2, 2) + np.eye(2)
        extent = np.sqrt(np.einsum("nia,nij,nja->na", stretch, spread, stretch))
        return np.hstack([middle - extent / 2, middle + extent / 2])


def find_plane(wall: shapely.Polygon, is_drawn: bool, edges: Array, camera: Camera) -> Plane:
    """From the wall's own sides, and those of the photo's straight edges that lie on it."""
    side, corners = max(camera.size), corners_of(wall)
    below_eaves = without_gables(corners)  # since the edges of a gable slope
    own = sides(below_eaves)
    own = own[~along_borders(own, camera.size).any(axis=1)]
    on_wall = shapely.contains_xy(
        shapely.Polygon(below_eaves).buffer(MARGIN * side), middles(edges)
    )
    seen = longest(edges[on_wall], MAX_EDGES)
    tolerances = np.concatenate(
        [
            (DRAWN_SLACK if is_drawn else FOUND_SLACK) * side / lengths(own),
            np.hypot(PHOTO_SLACK * side / lengths(seen), BEND),
        ]
    )
    to_lens = np.diag([1 / side, 1 / side, 1]) @ translation(*np.negative(camera.principal_point))
    evidence = project(to_lens, np.vstack([own, seen]).reshape(-1, 2)).reshape(-1, 4)
    fit = pose.fit_pose(evidence, tolerances, camera.focal_length and camera.focal_length / side)

    middle = project(to_lens, shapely.get_coordinates(wall.centroid)[0])
    to_frontal, *beside = _homographies(pose.nudged(fit.pose), middle) @ to_lens
    nearness = corners @ to_frontal[2, :2] + to_frontal[2, 2]
    if nearness.max() > MAX_DEPTH_RATIO * nearness.min() or np.linalg.det(to_frontal) <= 0:
        return Plane(_framed(np.eye(3), corners), None, math.inf)
    aspects = np.array([_log_aspect(matrix, corners) for matrix in (to_frontal, *beside)])
    gradient = (aspects[1:] - aspects[0]) / pose.STEP
    aspect_error = math.sqrt(abs(gradient @ fit.covariance @ gradient))
    to_rays = _to_rays(fit.pose) @ to_lens
    return Plane(_framed(to_frontal, corners), _view_angle(to_rays, wall), aspect_error, to_rays)


def _homographies(poses: Array, middle: Array) -> Array:
    """(P, 3, 3) to views whose axes run to the vanishing points, from the wall's middle."""
    origin = np.broadcast_to([*middle, 1], (len(poses), 1, 3))
    return np.linalg.inv(np.hstack([pose.vanishing_points(poses), origin]).transpose(0, 2, 1))


def _log_aspect(to_frontal: Array, corners: Array) -> float:
    width, height = np.ptp(project(to_frontal, corners), axis=0)
    return math.log(height / width)


def _to_rays(found: Array) -> Array:
    level, down = pose.directions(found[None])[0]
    lens = np.diag([1, 1, math.exp(found[pose.FOCAL])]) @ translation(*-found[pose.SHIFT])
    return np.array([level, down, np.cross(level, down)]) @ lens


def _view_angle(to_rays: Array, wall: shapely.Polygon) -> float:
    along, down, into = to_rays @ (wall.centroid.x, wall.centroid.y, 1)
    return math.degrees(math.atan2(math.hypot(along, down), abs(into)))


def _framed(to_frontal: Array, corners: Array) -> Array:
    """Scaled and moved, so that the wall starts at (0, 0) and has as many pixels as before."""
    frontal = project(to_frontal, corners)
    scale = math.sqrt(np.ptp(corners, axis=0).prod() / np.ptp(frontal, axis=0).prod())
    return np.diag([scale, scale, 1]) @ translation(*-frontal.min(axis=0)) @ to_frontal
