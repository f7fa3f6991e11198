"""Why a person should look at a wall. Every threshold of the `check` column is here."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from facade.measure.scene import Origin
from facade.measure.wall import SeenWall
from facade.structures import Instances, box_corners, project

MIN_SCORE = 0.89  # the overlap with the true wall that the model expects
MAX_HIDDEN = 0.4  # of the wall
MAX_VIEW_ANGLE = 62  # degrees from square on
MAX_EXTRA_ROWS = 0  # floors of openings beyond the storeys
MAX_MISSING_ROWS = 1  # storeys beyond the floors of openings
MIN_WINDOW_PIXELS = 10  # the side of the median window, in the photo
MAX_BOX_EXCESS = 0.15  # of a box around a slanted window
MIN_CUT_SHARE = 0.08  # of the photo, that a wall which runs off it must fill
MIN_CUT_OPENINGS = 2  # on a wall that runs off the photo on three sides or more
MAX_ASPECT_ERROR = 0.08  # likely, in a size that follows from the other one
MAX_CONTRADICTION = 0.15  # between the given proportions and the photo's, beyond its likely error
STOREY_METRES = 2.0, 7.0  # the least and the most that a given size may leave for a storey

NO_WALL_FINDER = "these weights do not find walls"
CUTS_THE = {"width": {"left", "right"}, "height": {"top", "bottom"}}


def check(wall: SeenWall) -> str:
    reasons = [*_outline(wall), *_view(wall), *_openings(wall), *_size(wall), wall.match.doubt]
    return "; ".join(filter(None, reasons))


def _outline(wall: SeenWall) -> Iterator[str]:
    if wall.outline.origin is Origin.CLASS_MAP:
        yield f"{NO_WALL_FINDER}, so the outline may take in roofs or neighbours"
    elif wall.outline.origin is Origin.MODEL and wall.outline.score < MIN_SCORE:
        yield "the outline is doubtful"


def _view(wall: SeenWall) -> Iterator[str]:
    if wall.areas.hidden > MAX_HIDDEN:
        yield f"{wall.areas.hidden:.0%} of the wall is hidden"
    if wall.plane.view_angle is None:
        yield "the perspective could not be taken out"
    elif wall.plane.view_angle > MAX_VIEW_ANGLE:
        yield "the view is too steep"
    is_sliver = wall.polygon.area < MIN_CUT_SHARE * math.prod(wall.scene.camera.size)
    is_close_up = len(wall.cut_off) >= 3 and len(wall.openings) < MIN_CUT_OPENINGS
    if wall.cut_off and (is_sliver or is_close_up):
        yield "too little of the wall is in view"


def _openings(wall: SeenWall) -> Iterator[str]:
    was_set_by_hand = wall.is_drawn and wall.outline.storeys is not None
    if wall.storeys and not was_set_by_hand:
        rows = wall.grid.storeys
        if not -MAX_MISSING_ROWS <= rows - wall.storeys <= MAX_EXTRA_ROWS:
            yield f"the storeys ({wall.storeys}) disagree with the rows of windows ({rows})"
    windows = wall.openings.named("window")
    has_glazing = bool(wall.openings.named("window", "shop"))
    if "window" in wall.scene.classes and not (wall.is_drawn or has_glazing):
        yield "no windows were found"
    if len(windows) and np.median([mask.area for mask in windows.masks]) < MIN_WINDOW_PIXELS**2:
        yield "the windows are too small to see well"
    if _box_excess(wall, windows) > MAX_BOX_EXCESS:
        yield "the windows are boxes in an angled view, and so too large"


def _box_excess(wall: SeenWall, windows: Instances) -> float:
    """The share of the median window that is wall, if it was drawn as a box and is seen slanted."""
    is_box = [mask.bitmap.all() for mask in windows.masks]
    if not wall.is_drawn or 2 * sum(is_box) <= len(windows):
        return 0
    corners = project(wall.plane.to_frontal, box_corners(windows.boxes))
    _, near, far, _ = np.sort(corners, axis=1).transpose(1, 0, 2)
    return float(1 - np.median((far - near).prod(1) / shapely.area(shapely.polygons(corners))))


def _size(wall: SeenWall) -> Iterator[str]:
    scale, error = wall.scale, wall.plane.aspect_error
    if scale is None:
        if wall.given.has_size:
            yield "its storeys could not be counted, so it has no size"
        return
    for length, borders in CUTS_THE.items():
        if length in scale.source and borders.intersection(wall.cut_off):
            yield f"the size rests on the {length}, which the photo cuts off"
    if " and " in scale.source:
        if abs(math.log(scale.across / scale.down)) > MAX_CONTRADICTION + 2 * error:
            yield "the given width and height contradict the wall's proportions in the photo"
    elif error > MAX_ASPECT_ERROR:
        other = "width" if "height" in scale.source else "height"
        yield f"the {other} is uncertain, as the photo does not fix the wall's proportions"
    if wall.storey_height and scale.source != "storey height":
        metres = wall.storey_height * scale.down
        if not STOREY_METRES[0] <= metres <= STOREY_METRES[1]:
            yield f"the given size makes a storey {metres:.1f} m high"
