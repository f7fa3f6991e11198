"""Between a panorama's scene, which is in its own pixels, and the flat scenes of its views."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import shapely
from shapely import affinity

from facade.measure.camera import Camera
from facade.measure.edges import middles, straight_edges
from facade.measure.outline import corners_of, in_view, largest_part
from facade.measure.panorama import sphere
from facade.measure.panorama.view import View
from facade.measure.plane import MARGIN
from facade.measure.scene import Outline, Scene
from facade.structures import Array, Instances, Mask, Size, as_points

HIDDEN_STEP = 4  # pixels of a view to one of its map of what hides walls
SEAM_REACH = 0.003  # of a full turn: an outline this near the seam goes on beyond it


def view_of(camera: Camera, wall: Outline) -> View:
    return wall.view or View.around(camera, np.array(wall.corners))


def polygon_in(view: View, wall: Outline) -> shapely.Polygon:
    return in_view(view.from_panorama(np.array(wall.corners)), view.size)


def flat_scene(scene: Scene, view: View) -> Scene:
    """What one wall is measured against. The objects are left as they are."""
    edges = view.from_panorama(scene.edges.reshape(-1, 2)).reshape(-1, 4)
    size = Size(*(max(side // HIDDEN_STEP, 1) for side in view.size))
    coarse = replace(view, size=size, focal_length=view.focal_length / HIDDEN_STEP)
    hidden = None if scene.hidden is None else coarse.cut(scene.hidden.view(np.uint8)).view(bool)
    return replace(scene, camera=view.camera, hidden=hidden, edges=edges)


def edges_on(wall: shapely.Polygon, edges: Array, view: View) -> Array:
    """Those of a view's edges that belong to a wall, in the panorama's pixels."""
    own = edges[shapely.contains_xy(wall.buffer(MARGIN * max(view.size)), middles(edges))]
    return view.to_panorama(own.reshape(-1, 2)).reshape(-1, 4).round(2)


def points_in(objects: Instances) -> Array:
    """(N, 2) each one's middle. The box of one across the seam is as wide as the panorama."""
    points = middles(objects.boxes)
    for point, mask in zip(points, objects.masks, strict=True):
        columns = np.flatnonzero(mask.bitmap.any(axis=0))
        if 0 < len(columns) < mask.bitmap.shape[1] / 2:
            point[0] = mask.x + columns[len(columns) // 2] + 0.5
    return points


def as_panorama(scene: Scene, photo: Array) -> Scene:
    """For a scene that a person drew on a panorama, where no edge is straight."""
    walls, edges = joined_walls(scene.camera, scene.walls or ()), [np.empty((0, 4))]
    for wall in walls:
        view = view_of(scene.camera, wall)
        edges.append(edges_on(polygon_in(view, wall), straight_edges(view.cut(photo)), view))
    objects = _joined_objects(scene.camera, scene.objects)
    return replace(scene, objects=objects, walls=walls, edges=np.vstack(edges))


def joined_walls(camera: Camera, walls: Sequence[Outline]) -> list[Outline]:
    """Labels hold a wall across the seam as two shapes."""
    turn, joined = sphere.full_turn(camera), dict(enumerate(walls))
    reach = SEAM_REACH * turn
    shapes = [in_view(np.array(wall.corners), camera.size) for wall in walls]
    for left, right in product(range(len(walls)), repeat=2):
        beyond = affinity.translate(shapes[right], turn)
        if left != right and {left, right} <= joined.keys() and shapes[left].dwithin(beyond, reach):
            grown = shapely.buffer([shapes[left], beyond], reach, join_style="mitre")
            whole = largest_part(shapely.union_all(grown).buffer(-reach, join_style="mitre"))
            corners = as_points(corners_of(whole.simplify(0.5)))
            first, second = sorted((left, right))
            joined[first] = replace(walls[first], corners=corners)
            del joined[second]
    return list(joined.values())


def _joined_objects(camera: Camera, objects: Instances) -> Instances:
    masks, boxes, keep = list(objects.masks), objects.boxes.copy(), np.ones(len(objects), bool)
    x0, y0, x1, y1 = objects.boxes.T
    at_the_seam = np.flatnonzero(x1 >= sphere.full_turn(camera) - 1), np.flatnonzero(x0 <= 1)
    for left, right in product(*at_the_seam):
        is_level = y0[left] < y1[right] and y0[right] < y1[left]
        if left != right and is_level and objects.labels[left] == objects.labels[right]:
            masks[left] = Mask.union([masks[left], masks[right]])
            boxes[left], keep[right] = masks[left].box, False
    return replace(objects, boxes=boxes, masks=masks)[keep]
