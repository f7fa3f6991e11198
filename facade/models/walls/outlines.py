"""From a wall's mask to a polygon of a few straight edges. The polygon has n corners."""

import cv2
import numpy as np
import shapely

from facade.structures import Array, Size

FIRST_TOLERANCE = 0.012  # of the root of a wall's area
MIN_DETAIL = 0.012  # of a wall's area: a corner that changes less is dropped
MIDDLE = 0.8  # of an edge, to which its line is fitted
MAX_MOVE = 0.3  # of the wall's shorter side, by which that may move a corner
BORDER = 0.012  # of the photo: a corner so near its edge lies on it


def outline_of(mask: Array, photo: Size) -> Array:
    """(n, 2) corners in the photo, of the largest part of a square mask that spans it."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    rim = max(contours, key=cv2.contourArea)
    area = cv2.contourArea(rim)
    corners = cv2.approxPolyDP(rim, FIRST_TOLERANCE * area**0.5, closed=True)[:, 0]
    corners, allowance = (corners + 0.5) / len(mask), MIN_DETAIL * area / mask.size
    while len(corners) > 4 and (simpler := _with_one_less(corners, allowance)) is not None:
        corners = simpler
    corners = _refitted(corners, (rim[:, 0] + 0.5) / len(mask))
    corners = np.where(np.abs(corners - 0.5) > 0.5 - BORDER, corners > 0.5, corners)
    return corners * photo[::-1]


def _with_one_less(corners: Array, allowance: float) -> Array | None:
    """Without the corner, or the edge, whose loss changes the least area."""
    before, after, beyond = (np.roll(corners, -step, axis=0) for step in (-1, 1, 2))
    meetings = _meetings(corners, corners - before, after, beyond - after)  # beyond each edge
    lies_ahead = ((meetings - corners) * (corners - before)).sum(1) > 0
    in_photo = (np.abs(meetings - 0.5) <= 0.5 + BORDER).all(1)
    corner_costs = np.abs(_cross(corners - before, after - corners)) / 2
    edge_costs = np.abs(_cross(meetings - corners, after - corners)) / 2
    costs = np.concatenate([corner_costs, np.where(lies_ahead & in_photo, edge_costs, np.inf)])
    for choice in np.argsort(costs)[: np.sum(costs < allowance)]:
        drops_edge, index = divmod(choice, len(corners))
        simpler = corners.copy()
        if drops_edge:
            simpler[(index + 1) % len(corners)] = meetings[index]
        simpler = np.delete(simpler, index, axis=0)
        if shapely.is_simple(shapely.linearrings(simpler)):
            return simpler
    return None


def _refitted(corners: Array, rim: Array) -> Array:
    """Each edge moves onto the middle of the stretch of rim that is nearest to it."""
    along = np.roll(corners, -1, axis=0) - corners
    offsets = rim[:, None] - corners
    places = ((offsets * along).sum(2) / (along * along).sum(1)).clip(0, 1)
    nearest = np.linalg.norm(offsets - places[..., None] * along, axis=2).argmin(1)
    lines = np.hstack([along, corners])
    for edge, line in enumerate(lines):
        points = rim[(nearest == edge) & (np.abs(places[:, edge] - 0.5) < MIDDLE / 2)]
        if len(points) > 4:
            line[:] = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01)[:, 0]
    before = np.roll(lines, 1, axis=0)
    meetings = _meetings(before[:, 2:], before[:, :2], lines[:, 2:], lines[:, :2])
    is_near = np.linalg.norm(meetings - corners, axis=1) < MAX_MOVE * np.ptp(rim, axis=0).min()
    refitted = np.where(is_near[:, None], meetings, corners).clip(0, 1)
    return refitted if shapely.is_simple(shapely.linearrings(refitted)) else corners


def _meetings(starts: Array, directions: Array, others: Array, other_directions: Array) -> Array:
    """Where pairs of lines cross; not a number where they are parallel."""
    sines = _cross(directions, other_directions)
    reach = _cross(others - starts, other_directions) / np.where(sines == 0, np.nan, sines)
    return starts + reach[:, None] * directions


def _cross(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
