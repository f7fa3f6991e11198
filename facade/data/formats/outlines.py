"""The figures that labelling tools draw, as (n, 2) corners or as pixels."""

import cv2
import numpy as np

from facade.structures import Array, Mask, Size, box_corners


def polygon(points: object) -> Array:
    outline = np.array(points, float).reshape(-1, 2)
    if not (np.abs(outline) < 1e6).all():
        raise ValueError("a point is not a number, or is far outside its photo")
    return outline


def rectangle(x0: float, y0: float, x1: float, y1: float, degrees: float = 0) -> Array:
    return turned(polygon(box_corners(np.array([x0, y0, x1, y1], float))), degrees)


def ellipse(x: float, y: float, radius_x: float, radius_y: float, degrees: float = 0) -> Array:
    centre, radii = polygon([x, y, radius_x, radius_y])
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], 1)
    return turned(polygon(centre + radii * circle), degrees)


def turned(points: Array, degrees: float, pivot: Array | None = None) -> Array:
    """Clockwise on the screen, about the shape's centre unless there is a pivot."""
    if not degrees:
        return points
    centre = points.mean(0) if pivot is None else pivot
    turn = cv2.getRotationMatrix2D(centre.tolist(), -float(degrees), 1)
    return polygon(points @ turn[:, :2].T + turn[:, 2])


def placed(bitmap: Array, x: int, y: int, size: Size) -> Mask:
    """A bitmap whose corner is at (x, y), clipped to the photo."""
    visible = bitmap[max(-y, 0) : max(size.height - y, 0), max(-x, 0) : max(size.width - x, 0)]
    return Mask.tight(max(x, 0), max(y, 0), visible)
