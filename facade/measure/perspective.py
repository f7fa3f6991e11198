"""A facade's perspective, from the directions of its windows' edges.

E edge points. A wall's level edges meet in one vanishing point, and its upright ones in another.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facade.images import resize, scaled
from facade.structures import Array, Instances, Size, project, translation

MIN_WINDOWS = 3
WINDOW_PIXELS = 40  # edges are read at the scale that gives a typical window this size
MAX_PIXELS = 1_500_000
EDGE_POINTS, TRIALS = 1500, 100
TOLERANCE = np.radians(1.5)
MAX_DEPTH_RATIO = 6  # of the facade's far end to its near end
FOCAL_LENGTHS = (0.7, 1.1, 2.0)  # wide, usual and long, in units of the photo's long side
ASPECT_DOUBT = 0.05


@dataclass(frozen=True, eq=False)
class Perspective:
    to_frontal: Array  # 3 x 3, from the photo to a view in which the wall is seen square on
    fixes_aspect: bool  # whether that view's height against its width holds for any usual lens


def find_perspective(photo: Array, windows: Instances, outline: Array) -> Perspective | None:
    """None where the evidence is too thin. `outline` is the part of the photo to be rectified."""
    if len(windows) < MIN_WINDOWS:
        return None
    size = Size(*photo.shape[:2])
    centre = (outline.min(0) + outline.max(0)) / 2
    centred = np.diag([1 / max(size), 1 / max(size), 1]) @ translation(*-centre)
    points, normals = _edge_points(photo, windows)
    points, outline = project(centred, points), project(centred, outline)
    upright = np.abs(normals[:, 0]) > np.cos(np.radians(35))
    across, down = (
        _vanishing_point(points[chosen], normals[chosen], axis, np.ptp(outline, axis=0))
        for axis, chosen in enumerate((~upright, upright))
    )
    if across is None or down is None or np.cross(across, down)[2] < 0.3:
        return None
    # Both directions have unit length in a camera whose focal length we do not know.
    lengths = np.array(
        [[np.linalg.norm(v * (1, 1, f)) for v in (across, down)] for f in FOCAL_LENGTHS]
    )
    to_frontal = np.linalg.inv(
        np.column_stack([across / lengths[1, 0], down / lengths[1, 1], (0, 0, 1)])
    )
    depths = 1 / (outline @ to_frontal[2, :2] + 1)
    if depths.min() <= 0 or depths.max() > MAX_DEPTH_RATIO * depths.min():
        return None
    aspects = lengths[:, 0] / lengths[:, 1]
    fixes_aspect = bool(np.abs(aspects / aspects[1] - 1).max() < ASPECT_DOUBT)
    return Perspective(np.linalg.inv(centred) @ to_frontal @ centred, fixes_aspect)


def _edge_points(photo: Array, windows: Instances) -> tuple[Array, Array]:
    """(E, 2) points on straight edges in and around the windows, and their (E, 2) unit normals."""
    size, extents = Size(*photo.shape[:2]), windows.boxes[:, 2:] - windows.boxes[:, :2]
    scale = WINDOW_PIXELS / np.sqrt(np.median(extents.prod(1)))
    view = scaled(size, min(max(scale, 500 / max(size)), 1.5, (MAX_PIXELS * 3 / photo.size) ** 0.5))
    step = np.divide(size, view)[::-1]
    grey = cv2.GaussianBlur(
        cv2.cvtColor(resize(photo, view), cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), 1
    )
    dx, dy = cv2.Scharr(grey, -1, 1, 0), cv2.Scharr(grey, -1, 0, 1)

    near = np.zeros(view, bool)
    grown = (windows.boxes + np.hstack([-extents, extents]) * 0.15) / np.tile(step, 2)
    for x0, y0, x1, y1 in grown.clip(min=0).astype(int):
        near[y0:y1, x0:x1] = True
    rows, columns = np.nonzero(near[8:-8:2, 8:-8:2])
    at = 2 * rows + 8, 2 * columns + 8
    xx, yy, xy = (cv2.blur(product, (9, 9))[at] for product in (dx * dx, dy * dy, dx * dy))
    straight = np.hypot(xx - yy, 2 * xy) > 0.85 * (xx + yy)
    straight &= dx[at] ** 2 + dy[at] ** 2 > np.maximum(xx + yy, 40**2)  # on the edge, not beside it
    angles = np.arctan2(2 * xy, xx - yy)[straight] / 2
    points = (np.stack(at[::-1], 1)[straight] + 0.5) * step
    return points, np.stack([np.cos(angles), np.sin(angles)], 1)


def _vanishing_point(points: Array, normals: Array, axis: int, span: Array) -> Array | None:
    """Where most edges meet, in homogeneous coordinates, pointing along x (0) or y (1)."""
    if len(points) < 40:
        return None
    rng = np.random.default_rng(0)
    some = rng.permutation(len(points))[:EDGE_POINTS]
    points, normals = points[some], normals[some]
    lines = np.column_stack([normals, -(points * normals).sum(1)])

    def agreement(candidates: Array, tolerance: float) -> Array:
        """(n, E) weights that fall as an edge points away from a candidate."""
        x, y = (candidates[:, [k]] - candidates[:, [2]] * points[:, k] for k in (0, 1))
        sines_squared = (candidates @ lines.T) ** 2 / (x * x + y * y + 1e-12)
        return 1 / (1 + sines_squared / tolerance**2) ** 2

    first, second = rng.integers(len(lines), size=(2, TRIALS))
    candidates = np.cross(lines[first], lines[second])
    candidates = candidates[np.abs(candidates[:, axis]) > 1e-6]
    if not len(candidates):
        return None
    best = candidates[agreement(candidates, 2 * TOLERANCE).sum(1).argmax()]
    for tolerance in TOLERANCE * np.array([3, 2, 2, 1.5, 1.5, 1, 1, 1]):
        weights = agreement(best[None], tolerance)[0]
        best = np.linalg.eigh(lines.T @ (lines * weights[:, None]))[1][:, 0]

    # Edges along one line show a direction, but not how it changes over the wall.
    spread = np.sqrt(np.cov(points[:, 1 - axis], aweights=weights, ddof=0))
    if weights.mean() < 0.15 or spread < 0.04 * span[1 - axis]:
        return None
    return best * np.sign(best[axis]) / np.linalg.norm(best[:2])


def frontal_frame(perspective: Perspective, outline: Array) -> tuple[Array, Size]:
    """The homography and size of a frontal picture of the outline, at most twice its pixels."""
    corners = project(perspective.to_frontal, outline)
    margin = 0.03 * np.ptp(corners, axis=0)
    origin, extent = corners.min(0) - margin, np.ptp(corners, axis=0) + 2 * margin
    scale = min((2 * np.ptp(outline, axis=0).prod() / extent.prod()) ** 0.5, 1)
    frame = np.diag([scale, scale, 1]) @ translation(*-origin) @ perspective.to_frontal
    return frame, scaled(Size(extent[1], extent[0]), scale)


def frontal_boxes(instances: Instances, to_frontal: Array) -> Array:
    """(N, 4) boxes in the frontal view: around each mask's middle, as spread out as its pixels."""
    boxes = np.zeros((len(instances), 4))
    for box, mask in zip(boxes, instances.masks, strict=True):
        moments = cv2.moments(mask.bitmap.view(np.uint8), binaryImage=True)
        area = moments["m00"]
        centre = np.array([mask.x + moments["m10"] / area, mask.y + moments["m01"] / area]) + 0.5
        spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]])
        middle, *beside = project(to_frontal, centre + np.array([[0, 0], [1, 0], [0, 1]]))
        jacobian = (beside - middle).T
        # A rectangle's side is the root of 12 times its variance.
        sides = np.sqrt(np.diag(jacobian @ (12 * spread / area + np.eye(2)) @ jacobian.T))
        box[:] = *middle - sides / 2, *middle + sides / 2
    return boxes
