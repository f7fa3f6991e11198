"""A wall's outline as a polygon of (n, 2) corners."""

import cv2
import numpy as np
import shapely

from facade.measure.edges import are_upright
from facade.structures import Array, Mask, Size

BORDERS = ("top", "bottom", "left", "right")
BORDER_REACH = 0.003  # of the photo's long side: a corner this near its border lies on it
MIN_PEAK = np.radians(20)  # by which an outline turns at the top of a gable
MIN_SHOULDER = np.radians(10)  # and at its foot
SUBPIXEL_BITS = 4


def in_view(corners: Array, size: Size) -> shapely.Polygon:
    """The largest part within the photo, of an outline that may cross itself. It may be empty."""
    if len(corners) < 3:
        return shapely.Polygon()
    whole = shapely.make_valid(shapely.Polygon(corners), method="structure", keep_collapsed=False)
    part = largest_part(whole & shapely.box(0, 0, size.width, size.height))
    return shapely.orient_polygons(shapely.remove_repeated_points(part))


def largest_part(shape: shapely.Geometry) -> shapely.Polygon:
    parts = [shapely.Polygon(part.exterior) for part in shapely.get_parts(shape) if part.area]
    return max(parts, key=shapely.area, default=shapely.Polygon())


def corners_of(polygon: shapely.Polygon) -> Array:
    return shapely.get_coordinates(polygon)[:-1]


def sides(corners: Array) -> Array:
    """(n, 4) segments, each from a corner to the next."""
    return np.hstack([corners, np.roll(corners, -1, axis=0)])


def along_borders(segments: Array, size: Size) -> Array:
    """(n, 4) whether each segment runs along each of the photo's BORDERS."""
    x, y = segments[:, ::2], segments[:, 1::2]
    distances = np.stack([y, size.height - y, x, size.width - x], axis=1)
    return (distances <= max(BORDER_REACH * max(size), 1)).all(axis=2)


def cut_borders(corners: Array, size: Size) -> list[str]:
    is_cut = along_borders(sides(corners), size).any(axis=0)
    return [border for border, cut in zip(BORDERS, is_cut, strict=True) if cut]


def without_gables(corners: Array) -> Array:
    """The outline up to its eaves. The corners run as `in_view` leaves them."""
    leaving = sides(corners)
    after = (leaving[:, 2:] - leaving[:, :2]) @ (1, 1j)
    before = np.roll(after, 1)
    turns = np.angle(after / before)
    is_upright = are_upright(leaving)
    # A steep gable passes for upright, but bends away from the side that carries it.
    is_shoulder = is_upright & np.roll(is_upright, 1) & (turns > MIN_SHOULDER)
    rises = (before.real > 0) & np.roll(~is_upright | is_shoulder, 1)
    falls = (after.real > 0) & (~is_upright | np.roll(is_shoulder, -1))
    is_peak = rises & falls & (turns > MIN_PEAK)
    return corners[~is_peak] if (~is_peak).sum() >= 3 else corners


def fill(canvas: Mask, polygon: shapely.Polygon, value: bool) -> None:
    """Set the pixels of a mask whose centres lie in a polygon."""
    # OpenCV fills every pixel that the rim touches, and puts their centres on whole numbers.
    for part in shapely.get_parts(polygon.buffer(-0.5, join_style="mitre")):
        if not part.is_empty:
            points = (corners_of(part) - (canvas.x, canvas.y) - 0.5) * 2**SUBPIXEL_BITS
            pixels = canvas.bitmap.view(np.uint8)
            cv2.fillPoly(
                pixels, [np.rint(points).astype(np.int32)], int(value), shift=SUBPIXEL_BITS
            )
