"""Finding a panorama's walls in views of it, and gathering them into one scene."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
import shapely

from facade.errors import FacadeError
from facade.measure.camera import Camera
from facade.measure.edges import middles
from facade.measure.outline import corners_of, cut_borders, in_view
from facade.measure.panorama import sphere
from facade.measure.panorama.scenes import edges_on, points_in, polygon_in, view_of
from facade.measure.panorama.view import View, pixel_centres
from facade.measure.scene import Outline, Scene
from facade.structures import Array, Instances, as_points

Look = Callable[[View], Scene]

WIDER_LOOKS, WIDER = 2, 1.7  # how often a view grows around a wall that it cuts, and by how much
SAME_WALL = 0.5  # of the smaller of two outlines, that they must share
HIDDEN_WIDTH = 1500  # pixels of the map of what hides walls


@dataclass(frozen=True, eq=False)
class _Find:
    """A wall in one view."""

    view: View
    scene: Scene
    outline: Outline
    polygon: shapely.Polygon

    @cached_property
    def corners(self) -> Array:
        """In the panorama."""
        return self.view.to_panorama(corners_of(self.polygon))

    @cached_property
    def region(self) -> shapely.Geometry:
        return sphere.region(self.view.panorama, self.corners)

    @cached_property
    def is_cut(self) -> bool:
        return bool(cut_borders(corners_of(self.polygon), self.view.size))

    @property
    def merit(self) -> tuple[bool, float]:
        """Of a wall's finds, the best is the surest whole one, or else the largest."""
        return not self.is_cut, self.region.area if self.is_cut else self.outline.score

    @property
    def is_central(self) -> bool:
        left, _, right, _ = np.divide(self.polygon.bounds, self.view.size.width)
        return bool(left < 0.7 and right > 0.3)

    def repeats(self, other: _Find) -> bool:
        smaller = min(self.region.area, other.region.area)
        return self.view != other.view and (self.region & other.region).area > SAME_WALL * smaller


def search(look: Look, views: Sequence[View]) -> Scene:
    """The largest wall is the main one."""
    scenes = {view: look(view) for view in views}
    finds = [find for view, scene in scenes.items() for find in _finds(view, scene)]
    for _ in range(WIDER_LOOKS):
        cut = (find for find in _each_once(finds) if find.is_cut)
        for view in [View.around(find.view.panorama, find.corners, WIDER) for find in cut]:
            if view not in scenes:
                scenes[view] = look(view)
                finds += _finds(view, scenes[view])
    walls = sorted(_each_once(finds), key=lambda find: -find.region.area)
    return _gathered(views[0].panorama, scenes[views[0]].classes, walls)


def search_drawn(look: Look, panorama: Camera, walls: Sequence[Outline]) -> Scene:
    """Only the openings are looked for."""
    finds = []
    for wall in walls:
        view = view_of(panorama, wall)
        finds.append(_Find(view, look(view), wall, polygon_in(view, wall)))
    return replace(_gathered(panorama, finds[0].scene.classes, finds), walls=walls)


def _finds(view: View, scene: Scene) -> Iterator[_Find]:
    if scene.walls is None:
        raise FacadeError("these weights do not find walls, which a panorama needs")
    for outline in scene.walls:
        find = _Find(view, scene, outline, in_view(np.array(outline.corners), view.size))
        if find.polygon.area and find.is_central:
            yield find


def _each_once(finds: list[_Find]) -> list[_Find]:
    kept: list[_Find] = []
    for find in sorted(finds, key=lambda find: find.merit, reverse=True):
        if not any(find.repeats(other) for other in kept):
            kept.append(find)
    return kept


def _gathered(panorama: Camera, classes: Sequence[str], finds: list[_Find]) -> Scene:
    objects, taken = [Instances.from_masks([], [])], shapely.Polygon()
    for find in sorted(finds, key=lambda find: find.region.area):  # the smaller stands in front
        found = find.scene.objects
        own = found[shapely.contains_xy(find.polygon, middles(found.boxes))]
        own = find.view.objects_to_panorama(own).visible()
        objects.append(own[~shapely.contains_xy(taken, points_in(own))])
        taken |= find.region
    every = Instances.concatenate(objects).surest_first()
    walls = [
        replace(find.outline, corners=as_points(find.corners), view=find.view) for find in finds
    ]
    edges = [np.empty((0, 4))] + [edges_on(f.polygon, f.scene.edges, f.view) for f in finds]
    return Scene(panorama, every, classes, walls, _hidden(panorama, finds), np.vstack(edges))


def _hidden(panorama: Camera, finds: list[_Find]) -> Array | None:
    """Each wall's part comes from the view that it was found in."""
    step = panorama.size.width / HIDDEN_WIDTH
    hidden = np.zeros((max(round(panorama.size.height / step), 1), HIDDEN_WIDTH), bool)
    centres = pixel_centres((0, 0, *hidden.shape[::-1])) * step
    for find in finds:
        if find.scene.hidden is None:
            return None
        near = shapely.contains_xy(find.region.buffer(2 * step), centres[..., 0], centres[..., 1])
        seen = cv2.resize(find.scene.hidden.view(np.uint8), find.view.size[::-1]).view(bool)
        last = np.subtract(find.view.size[::-1], 1)
        x, y = find.view.from_panorama(centres[near]).clip(0, last).astype(int).T
        hidden[near] = seen[y, x]
    return hidden
