"""From a scene to its walls, each with its own openings in an ordinary picture."""

from collections.abc import Iterator

import numpy as np
import shapely

from facade.measure.edges import middles
from facade.measure.given import Given
from facade.measure.outline import in_view
from facade.measure.panorama import sphere
from facade.measure.panorama.scenes import flat_scene, points_in, polygon_in, view_of
from facade.measure.plane import find_plane
from facade.measure.scene import Origin, Outline, Scene
from facade.measure.wall import SeenWall
from facade.structures import Array, Instances

MIN_WALL_PIXELS = 16


def seen_walls(scene: Scene, found: Instances, given: Given) -> Iterator[tuple[SeenWall, Array]]:
    """Each with the indices of its openings among `found`."""
    camera = scene.camera
    outlines = outlines_in_view(scene, found, given)
    holders = _holders(list(outlines), _middles(scene, found))
    for index, (region, outline) in enumerate(outlines.items()):
        own = np.flatnonzero(holders == index)
        before = [pair for pair in outlines.items() if pair[0].area < region.area]
        if camera.is_panorama:
            view = view_of(camera, outline)
            flat, polygon = flat_scene(scene, view), polygon_in(view, outline)
            nearer = [polygon_in(view, wall) for other, wall in before if other.intersects(region)]
            openings = view.objects_from_panorama(found[own])
            own, openings = own[[mask.area > 0 for mask in openings.masks]], openings.visible()
        else:
            view, flat, polygon, openings = None, scene, region, found[own]
            nearer = [other for other, _ in before]
        plane = find_plane(polygon, outline.origin is Origin.LABELS, flat.edges, flat.camera)
        facts = given.for_wall(index + 1)
        yield SeenWall(flat, outline, polygon, plane, openings, nearer, facts, view), own


def outlines_in_view(
    scene: Scene, openings: Instances, given: Given
) -> dict[shapely.Geometry, Outline]:
    """By what each covers of the photo."""
    camera, outlines = scene.camera, {}
    for outline in scene.walls or ():
        corners = np.array(outline.corners)
        is_curved = camera.is_panorama and len(corners) >= 3
        region = sphere.region(camera, corners) if is_curved else in_view(corners, camera.size)
        # A class map finds some facade in most photos, so an opening or the user must confirm it.
        is_confirmed = (
            outline.origin is not Origin.CLASS_MAP
            or bool(given.width_m or given.height_m)
            or shapely.contains_xy(region, _middles(scene, openings)).any()
        )
        if region.area >= MIN_WALL_PIXELS and is_confirmed:
            outlines[region] = outline
    return outlines


def _middles(scene: Scene, openings: Instances) -> Array:
    return points_in(openings) if scene.camera.is_panorama else middles(openings.boxes)


def _holders(walls: list[shapely.Geometry], openings: Array) -> Array:
    """The wall that holds each opening's middle, or -1. Of two, the smaller stands in front."""
    holders = np.full(len(openings), -1)
    for index in np.argsort(-shapely.area(walls), kind="stable"):
        holders[shapely.contains_xy(walls[index], openings)] = index
    return holders
