"""Sizes, points and boxes, and the homographies that map them between pictures."""

from typing import Any, NamedTuple

import cv2
import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Points = list[tuple[float, float]]


class Size(NamedTuple):
    height: int
    width: int


def project(homography: Array, points: Array) -> Array:
    """Map (..., 2) points of x, y through a 3 x 3 matrix."""
    mapped: Array = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def as_points(points: Array) -> Points:
    """(n, 2) points in plain values, which a record can hold."""
    return [(x, y) for x, y in points.tolist()]


def box_corners(boxes: Array) -> Array:
    """(..., 4) boxes to (..., 4, 2) corners, clockwise from the top left."""
    return boxes[..., [[0, 1], [2, 1], [2, 3], [0, 3]]]


def translation(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def scaling(source: Size, target: Size) -> Array:
    """The homography from a picture to a resized copy of it."""
    return np.diag([target.width / source.width, target.height / source.height, 1])


def box_scaling(source: Size, target: Size) -> Array:
    """The same, as the factors of a box's four numbers."""
    return np.tile(scaling(source, target).diagonal()[:2], 2).astype(np.float32)


def warp(
    pixels: Array, homography: Array, size: Size, fill: int = 0, nearest: bool = False
) -> Array:
    """Resample an image; `fill` is the value wherever the source has no pixels."""
    # OpenCV puts pixel centres on whole numbers, half a pixel from ours.
    centred = translation(-0.5, -0.5) @ homography @ translation(0.5, 0.5)
    flags = cv2.INTER_NEAREST if nearest else cv2.INTER_LINEAR
    return cv2.warpPerspective(pixels, centred, size[::-1], flags=flags, borderValue=(fill,) * 4)
