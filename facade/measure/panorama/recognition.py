"""Telling a panorama that has no tags from an ordinary photo of the same shape."""

import math

import cv2
import numpy as np

from facade.images import resize
from facade.measure.camera import Camera
from facade.measure.edges import ridges_of
from facade.measure.panorama import sphere
from facade.structures import Array, Size

WORKING_SIZE = Size(512, 1024)
MAX_SEAM_STEP = 10  # grey levels, beyond thrice the step between any two columns there
CHAIN_PIXELS = 30, 500  # a longer chain is the horizon or a camera's mount, straight either way
MAX_WAVER = 0.55  # pixels about a line or an arc, as a root mean square
CLEAR_LEAD = 0.25  # pixels by which the one must fit better
MAX_POLE_RANGE = 20  # grey levels in the top and in the bottom row, each of which is one point


def is_equirectangular(photo: Array) -> bool:
    """It is twice as wide as high, its ends meet, and its level edges bend as on a sphere."""
    height, width = photo.shape[:2]
    if not math.isclose(width, 2 * height, rel_tol=0.01):
        return False
    grey = cv2.cvtColor(resize(photo, WORKING_SIZE), cv2.COLOR_RGB2GRAY)
    if not _ends_meet(grey):
        return False
    straight, bent = _edge_votes(grey)
    if straight or bent:
        return bent > straight
    # Far walls are too small to tell by. An ordinary photo of a wall has some straight edge.
    return bool(np.ptp(grey[[0, -1]], axis=1).max() < MAX_POLE_RANGE < np.ptp(grey, axis=1).max())


def _ends_meet(grey: Array) -> bool:
    steps = np.abs(np.diff(grey[:, [-2, -1, 0, 1]].astype(int)))
    before, seam, after = np.quantile(steps, 0.6, axis=0)
    return bool(seam <= 3 * max(before, after) + MAX_SEAM_STEP)


def _edge_votes(grey: Array) -> tuple[int, int]:
    """The pixels of level edges that are plainly straight, and plainly arcs of great circles."""
    ridges, dx, dy = ridges_of(grey)
    level = ridges & (np.abs(dx) < 1.5 * np.abs(dy))
    _, chains, stats, _ = cv2.connectedComponentsWithStats(level.view(np.uint8))
    camera = Camera.all_round(WORKING_SIZE)
    straight = bent = 0
    for chain, (x, y, width, height, count) in enumerate(stats.tolist()):
        if chain and CHAIN_PIXELS[0] <= width <= CHAIN_PIXELS[1]:
            rows, columns = np.nonzero(chains[y : y + height, x : x + width] == chain)
            points = np.column_stack([columns + x, rows + y]) + 0.5
            off_line = _waver(points - points.mean(axis=0))
            off_arc = _waver(sphere.rays(camera, points)) * WORKING_SIZE.width / math.tau
            straight += count * (off_line < min(MAX_WAVER, off_arc - CLEAR_LEAD))
            bent += count * (off_arc < min(MAX_WAVER, off_line - CLEAR_LEAD))
    return straight, bent


def _waver(points: Array) -> float:
    """About the line or the plane through the origin that fits them best."""
    return float(np.linalg.svdvals(points)[-1]) / math.sqrt(len(points))
