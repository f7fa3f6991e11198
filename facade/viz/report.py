"""The overlay that goes into a report: numbered walls, their objects, and their figures below."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from PIL import Image, ImageDraw

from facade.images import resize, scaled
from facade.structures import Array, Instances, Size, project, scaling
from facade.viz.caption import FLAGGED, INK, WHITE, Line, badge, caption_picture
from facade.viz.overlay import colour_of, draw

FEWEST_PIXELS, USUAL_PIXELS, MOST_PIXELS = 600_000, 3_000_000, 16_000_000
PIXELS_AN_OBJECT = 16_000  # so that a crowded photo is drawn larger
LISTED_WALLS = 12


@dataclass(frozen=True, eq=False)
class WallMark:
    number: int
    pieces: Sequence[Array]  # of (n, 2) corners in the photo; two across a panorama's seam
    figures: str
    check: str  # empty for a wall that needs no look


def report_picture(
    photo: Array,
    objects: Instances,
    walls: Sequence[WallMark],
    hidden: Array | None,
    headline: str,
    marks: float = 1,
) -> Image.Image:
    """`marks` scales the lines and the lettering."""
    size = Size(*photo.shape[:2])
    pixels = math.prod(size)
    most = min(max(USUAL_PIXELS / marks**2, PIXELS_AN_OBJECT * len(objects)), MOST_PIXELS)
    view = scaled(size, math.sqrt(np.clip(pixels, FEWEST_PIXELS, most) / pixels))
    to_view = scaling(size, view)
    if view != size:
        photo, objects = resize(photo, view), objects.warped(to_view, view)
    em = max(round(marks * math.sqrt(math.prod(view)) / 46), 4)
    outlined = [(wall, project(to_view, piece)) for wall in walls for piece in wall.pieces]

    canvas = draw(photo, objects)
    key = {str(name): colour_of(name) for name in np.unique(objects.labels)}
    is_hatched = hidden is not None and _hatch(canvas, hidden, [each for _, each in outlined], em)
    for wall, corners in reversed(outlined):
        _trace(canvas, corners, bool(wall.check), em)
    picture = Image.fromarray(canvas)
    for wall, corners in outlined:
        badge(ImageDraw.Draw(picture), _badge_place(corners, em), wall.number, bool(wall.check), em)

    lines = [Line(wall.number, wall.figures, wall.check) for wall in walls[:LISTED_WALLS]]
    if unlisted := len(walls) - len(lines):
        headline = f"{unlisted} more walls are in the table"
    footer = caption_picture(view.width, em, lines, headline, key, is_hatched)
    return Image.fromarray(np.vstack([np.asarray(picture), np.asarray(footer)]))


def _trace(canvas: Array, corners: Array, is_flagged: bool, em: int) -> None:
    """A light line in a dark one shows on any wall. A flagged wall's is striped like a barrier."""
    thickness = max(round(em / (3.5 if is_flagged else 6)), 1)
    height, width = canvas.shape[:2]
    inside = corners.clip(thickness, (width - thickness, height - thickness))
    points = np.rint(inside - 0.5).astype(np.int32)
    cv2.polylines(canvas, [points], True, INK, thickness + max(em // 8, 2), cv2.LINE_AA)
    if is_flagged:
        ring = shapely.LinearRing(points).segmentize(1.2 * em)
        ends = np.rint(shapely.get_coordinates(ring)).astype(np.int32)
        dashes = list(ends[: len(ends) // 2 * 2].reshape(-1, 2, 2))
        cv2.polylines(canvas, dashes, False, FLAGGED, thickness, cv2.LINE_AA)
    else:
        cv2.polylines(canvas, [points], True, WHITE, thickness, cv2.LINE_AA)


def _hatch(canvas: Array, hidden: Array, outlines: list[Array], em: int) -> bool:
    """Stripe the parts of the walls that are not counted. Returns whether there are any."""
    height, width = canvas.shape[:2]
    walls, stripes = np.zeros((2, height, width), np.uint8)
    for corners in outlines:
        cv2.fillPoly(walls, [np.rint(corners).astype(np.int32)], 1)
    starts = range(-height, width, max(round(0.7 * em), 4))
    diagonals = [np.array([[x, height], [x + height, 0]], np.int32) for x in starts]
    cv2.polylines(stripes, diagonals, False, 1, max(em // 14, 1))
    stripes &= walls & cv2.resize(hidden.view(np.uint8), (width, height))
    cv2.copyTo(cv2.convertScaleAbs(canvas, alpha=0.35, beta=166), stripes, canvas)
    return bool(stripes.any())


def _badge_place(corners: Array, em: int) -> tuple[float, float]:
    """Just inside the top left corner, where it seldom covers a window."""
    wall = shapely.make_valid(shapely.Polygon(corners))
    inner = wall.buffer(-1.3 * em)
    room = wall.representative_point() if inner.is_empty else inner
    x, y = min(shapely.get_coordinates(room).tolist(), key=sum)
    return x, y
