"""A picture's straight edges, as (E, 4) segments of x0, y0, x1, y1."""

import math

import cv2
import numpy as np

from facade.images import resize, scaled
from facade.structures import Array, Instances, Size

WORKING_PIXELS = 350_000
MAX_EDGES = 600
MIN_PIXELS = 12  # along an edge, in the working view
MAX_WAVER = 0.35  # of those pixels about their line, as a root mean square
UPRIGHT_SLOPE = math.tan(math.radians(30))  # an edge that leans further may be a level one


def straight_edges(photo: Array) -> Array:
    """The longest first. `photo` is RGB or grey."""
    size = Size(*photo.shape[:2])
    view = scaled(size, min(math.sqrt(WORKING_PIXELS / math.prod(size)), 1))
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) if photo.ndim == 3 else photo
    ridges, dx, dy = ridges_of(resize(grey, view))
    rows, columns = np.divmod(np.flatnonzero(ridges[1:-1, 1:-1]), view.width - 2)
    rows, columns = rows + 1, columns + 1
    upright = np.abs(dy[rows, columns]) < UPRIGHT_SLOPE * np.abs(dx[rows, columns])
    down = _lines_down(dx, rows[upright], columns[upright])
    across = _lines_down(dy.T, columns[~upright], rows[~upright])[:, [1, 0, 3, 2]]
    edges = np.vstack([down, across]) * np.tile(np.divide(size, view)[::-1], 2)
    return longest(edges, MAX_EDGES).round(2)


def ridges_of(grey: Array) -> tuple[Array, Array, Array]:
    """Whether each pixel lies on an edge, and the gradients along x and y."""
    dx, dy = cv2.spatialGradient(cv2.GaussianBlur(grey, (5, 5), 1))
    return cv2.Canny(dx, dy, 20, 50, L2gradient=True) > 0, dx, dy


def drawn_edges(openings: Instances, size: Size) -> Array:
    """The sides of openings that a person outlined. A plain box says nothing of perspective."""
    outlined = openings[np.array([not mask.bitmap.all() for mask in openings.masks], bool)]
    return straight_edges(outlined.union(size) * np.uint8(255))


def lengths(edges: Array) -> Array:
    return np.linalg.norm(edges[:, 2:] - edges[:, :2], axis=1)


def middles(edges: Array) -> Array:
    return (edges[:, :2] + edges[:, 2:]) / 2


def are_upright(edges: Array) -> Array:
    across, down = np.abs(edges[:, 2:] - edges[:, :2]).T
    return across < UPRIGHT_SLOPE * down


def longest(edges: Array, count: int) -> Array:
    return edges[np.argsort(-lengths(edges), kind="stable")[:count]]


def _lines_down(gradient: Array, rows: Array, columns: Array) -> Array:
    """A segment through each straight chain of the pixels, which run down the picture."""
    pixels = np.zeros(gradient.shape, np.uint8)
    pixels[rows, columns] = 1
    chain: Array = cv2.connectedComponents(pixels)[1][rows, columns]
    is_long = np.bincount(chain)[chain] >= MIN_PIXELS
    x, y = _peaks(gradient, rows[is_long], columns[is_long]) + 0.5, rows[is_long] + 0.5
    _, chain, counts = np.unique(chain[is_long], return_inverse=True, return_counts=True)

    def mean(values: Array) -> Array:
        return np.bincount(chain, values) / counts

    middle = np.column_stack([mean(x), mean(y)])
    x, y = x - middle[chain, 0], y - middle[chain, 1]
    spread = mean(y * y) + 1e-9
    slope = mean(x * y) / spread
    waver = mean((x - slope[chain] * y) ** 2) / (1 + slope**2)
    half = np.sqrt(3 * spread)[:, None] * np.column_stack([slope, np.ones_like(slope)])
    is_straight = (waver < MAX_WAVER**2) & (spread > 1)
    return np.hstack([middle - half, middle + half])[is_straight]


def _peaks(gradient: Array, rows: Array, columns: Array) -> Array:
    """Where in its row each edge is steepest, to a fraction of a pixel."""
    left, centre, right = (np.abs(gradient[rows, columns + step]) for step in (-1, 0, 1))
    return columns + np.clip((right - left) / (2 * np.maximum(2 * centre - left - right, 1)), -1, 1)
