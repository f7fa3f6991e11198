"""A panorama is edited in one flat view at a time. Shapes out of that view keep their own."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from facade.errors import FacadeError
from facade.measure.panorama.scenes import view_of
from facade.measure.panorama.view import View, views_all_round
from facade.results.drawing import Drawing, DrawnObject, DrawnWall, in_photo
from facade.results.record import Record
from facade.structures import Array, Points, as_points, box_corners

ROOM = 1.15
MAX_REACH = 10  # from a view's centre, in focal lengths; a corner beyond it may be behind


@dataclass(frozen=True)
class Look:
    """From the present view to that of one of the drawing's walls, or to the left or the right."""

    drawing: Drawing
    view: View
    wall: int | None = None
    turn: int = 0

    def wanted(self) -> View:
        if self.wall is None:
            views = views_all_round(self.view.panorama)
            return views[(round(self.view.yaw / 360 * len(views)) + self.turn) % len(views)]
        if not 0 <= self.wall < len(self.drawing.walls):
            raise FacadeError("the drawing has no such wall")
        return _widened(view_of(self.view.panorama, self.drawing.walls[self.wall].as_outline()))


def first_view(record: Record) -> View | None:
    camera = record.findings.camera
    if not camera.is_panorama:
        return None
    views = (wall.shape.view for wall in record.measurement.walls if wall.shape and wall.shape.view)
    return next(map(_widened, views), views_all_round(camera)[0])


def _widened(view: View) -> View:
    """With room to move a corner outwards."""
    reach = ROOM * max(view.size) / 2 / view.focal_length
    return View.towards(view.panorama, view.yaw, view.pitch, np.full(2, reach))


def seen_in(view: View | None, drawing: Drawing) -> Drawing:
    if view is None:
        return drawing
    walls = [_wall_in(view, wall) for wall in drawing.walls]
    return Drawing(walls, [_object_in(view, each) for each in drawing.objects])


def homography(source: View, target: View) -> Array:
    """Between the pixels of two views, as both are taken from one point."""
    square = box_corners(np.array([-50, -50, 50, 50.0])) + target.camera.principal_point
    in_source = source.from_panorama(target.to_panorama(square))
    return cv2.getPerspectiveTransform(in_source.astype(np.float32), square.astype(np.float32))


def _wall_in(view: View, wall: DrawnWall) -> DrawnWall:
    corners = _corners_in(view, wall.outline.corners, wall.view)
    if not corners:
        return wall
    return replace(wall, outline=replace(wall.outline, corners=corners), view=view)


def _object_in(view: View, drawn: DrawnObject) -> DrawnObject:
    corners = _corners_in(view, drawn.corners, drawn.view)
    found = drawn.found or drawn.as_found(view.panorama.size)  # another view must not refill it
    return DrawnObject(drawn.label, corners, found, view) if corners else drawn


def _corners_in(view: View, corners: Points, old: View | None) -> Points | None:
    points = view.from_panorama(np.reshape(in_photo(corners, old), (-1, 2)))
    reach = np.abs(points - view.camera.principal_point).max(initial=0) / view.focal_length
    return as_points(points) if reach < MAX_REACH else None
