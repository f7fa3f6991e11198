"""How a camera stands before a wall, from edges that are level or upright on the wall.

A pose is six numbers: yaw, pitch and roll in radians, the logarithm of the focal length, and the
shift of the principal point. Lengths are in units of the photo's long side, from that point.
E edges, P poses.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import least_squares

from facade.measure.edges import are_upright, lengths, middles
from facade.structures import Array

FOCAL, SHIFT = 3, slice(4, 6)
USUAL_FOCAL_LENGTH = 0.9
# How far poses stray from the square-on one, as standard deviations.
ANY_LENS = np.array([*np.radians([35, 20, 6]), 0.35, 0.015, 0.015])
TAGGED_LENS = np.array([*np.radians([35, 20, 6]), 0.02, 0.005, 0.005])
MAX_TAG_COST = 6  # by which a tagged lens may explain the edges worse than any lens does
# Steps from the square-on pose, along each angle.
YAWS = np.outer(np.radians(np.arange(-78, 79, 6)), np.eye(6)[0])
PITCHES = np.outer(np.radians(np.arange(-30, 51, 5)), np.eye(6)[1])
ROLLS = np.outer(np.radians(np.arange(-15, 16, 3)), np.eye(6)[2])
SWEPT_EDGES = 50
ROUGH = np.radians(2)  # the least tolerance of an edge, until the pose is nearly found
STEP = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    pose: Array
    covariance: Array
    cost: float


def fit_pose(edges: Array, tolerances: Array, focal_length: float | None) -> Fit:
    """`tolerances` are the angles by which edges may be off. A focal length is used if it fits."""
    free = _Problem(edges, tolerances, USUAL_FOCAL_LENGTH, is_tagged=False).solve()
    if focal_length is None:
        return free
    tagged = _Problem(edges, tolerances, focal_length, is_tagged=True).solve()
    return tagged if tagged.cost < free.cost + MAX_TAG_COST else free


def directions(poses: Array) -> Array:
    """(P, 2, 3) the wall's level and downward unit vectors, as the camera sees them."""
    sin_yaw, sin_pitch, sin_roll = np.sin(poses[:, :3]).T
    cos_yaw, cos_pitch, cos_roll = np.cos(poses[:, :3]).T
    rise = sin_yaw * sin_pitch
    level = (
        cos_roll * cos_yaw - sin_roll * rise,
        sin_roll * cos_yaw + cos_roll * rise,
        sin_yaw * cos_pitch,
    )
    down = -sin_roll * cos_pitch, cos_roll * cos_pitch, -sin_pitch
    return np.array([level, down]).transpose(2, 0, 1)


def vanishing_points(poses: Array) -> Array:
    """(P, 2, 3) where level and upright edges meet, in homogeneous coordinates."""
    points = directions(poses)
    points[..., :2] *= np.exp(poses[:, FOCAL, None, None])
    points[..., :2] += poses[:, None, SHIFT] * points[..., 2:]
    return points


def nudged(pose: Array) -> Array:
    """(7, 6) a pose, and then the pose with each of its numbers a STEP greater."""
    return pose + STEP * np.eye(7, 6, k=-1)


def _forgiving(errors: Array) -> Array:
    """Cauchy's loss, as residuals: an edge of a tree or a roof costs little more when far off."""
    return np.sign(errors) * np.sqrt(2 * np.log1p(errors**2 / 2))


@dataclass(frozen=True, eq=False)
class _Problem:
    edges: Array
    tolerances: Array
    focal_length: float
    is_tagged: bool

    @cached_property
    def expected(self) -> Array:
        return np.array([0, 0, 0, np.log(self.focal_length), 0, 0])

    @cached_property
    def geometry(self) -> tuple[Array, Array, Array]:
        """Each edge's vanishing point, as 0 or 1; their (2, E) middles; their (2, E) directions."""
        along = (self.edges[:, 2:] - self.edges[:, :2]).T / lengths(self.edges)
        return are_upright(self.edges).astype(int), middles(self.edges).T.copy(), along

    def residuals(self, poses: Array) -> Array:
        """(P, E + 6) how far each edge points past its vanishing point, and how odd a pose is."""
        kinds, (x, y), (along_x, along_y) = self.geometry
        meet_x, meet_y, meet_w = vanishing_points(poses).transpose(2, 0, 1)[..., kinds]
        to_x, to_y = meet_x - x * meet_w, meet_y - y * meet_w
        sines = (along_x * to_y - along_y * to_x) / np.sqrt(to_x**2 + to_y**2 + 1e-12)
        oddness = (poses - self.expected) / (TAGGED_LENS if self.is_tagged else ANY_LENS)
        if not self.is_tagged:  # a cropped or straightened photo may have its centre anywhere
            oddness[:, SHIFT] = _forgiving(oddness[:, SHIFT])
        return np.hstack([_forgiving(sines / self.tolerances), oddness])

    def jacobian(self, pose: Array) -> Array:
        residuals = self.residuals(nudged(pose))
        return (residuals[1:] - residuals[0]).T / STEP

    def solve(self) -> Fit:
        rough = replace(self, tolerances=np.maximum(self.tolerances, ROUGH))
        start = rough.part(np.argsort(self.tolerances, kind="stable")[:SWEPT_EDGES]).sweep()
        return self.refine(rough.refine(start).pose)

    def part(self, chosen: Array) -> _Problem:
        return replace(self, edges=self.edges[chosen], tolerances=self.tolerances[chosen])

    def sweep(self) -> Array:
        """A first pose. Upright edges give each pitch its roll, and then each yaw is tried."""
        tilts = self.expected + PITCHES[:, None] + ROLLS
        costs = self.part(are_upright(self.edges)).costs(tilts.reshape(-1, 6))
        best_rolls = ROLLS[costs.reshape(len(PITCHES), -1).argmin(axis=1)]
        poses = (self.expected + PITCHES + best_rolls + YAWS[:, None]).reshape(-1, 6)
        return poses[self.costs(poses).argmin()]

    def costs(self, poses: Array) -> Array:
        return (self.residuals(poses) ** 2).sum(axis=1)

    def refine(self, start: Array) -> Fit:
        def residuals(pose: Array) -> Array:
            return self.residuals(pose[None])[0]

        found = least_squares(residuals, start, self.jacobian, method="lm", ftol=1e-4, max_nfev=30)
        return Fit(found.x, np.linalg.pinv(found.jac.T @ found.jac), 2 * found.cost)
