"""From a scene to its measured walls."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from facade.classes import OPENINGS
from facade.measure.checks import NO_WALL_FINDER, check
from facade.measure.edges import middles
from facade.measure.figures import (
    MeasuredWall,
    Measurement,
    Opening,
    Points,
    WallFigures,
    WallShape,
)
from facade.measure.given import Given
from facade.measure.grid import Grid
from facade.measure.outline import corners_of, in_view
from facade.measure.plane import find_plane
from facade.measure.scene import Origin, Outline, Scene, predicted_scene
from facade.measure.wall import SeenWall
from facade.structures import Array, Instances, Prediction, box_corners

MIN_WALL_PIXELS = 16


def measure(scene: Scene, given: Given | None = None) -> Measurement:
    """Walls are numbered from 1 in the scene's order, less any that lie outside the photo."""
    given, found = given or Given(), scene.objects.named(*OPENINGS)
    if scene.walls is None:
        return _without_walls(scene, found, given)
    outlines = dict(_outlines_in_view(scene, found, given))
    polygons = list(outlines)
    holders = _holders(polygons, found)
    walls, openings = [], _unplaced(found)
    for index, (polygon, outline) in enumerate(outlines.items()):
        number, own = index + 1, np.flatnonzero(holders == index)
        nearer = [other for other in polygons if other.area < polygon.area]
        wall = SeenWall(scene, outline, polygon, found[own], nearer, given.for_wall(number))
        walls.append(MeasuredWall(_figures(wall, number), *wall.grid.shape, _shape(wall)))
        for place, cell, metres in zip(own, wall.grid.cells(), _metres(wall), strict=True):
            openings[place] = _placed(openings[place], number, cell, **metres)
    return Measurement(walls, openings)


def measure_prediction(prediction: Prediction, photo: Array) -> list[WallFigures]:
    """Each predicted wall's figures, for a photo of which nothing else is known."""
    return [wall.figures for wall in measure(predicted_scene(prediction, photo)).walls]


def measured_outlines(scene: Scene, given: Given) -> list[Outline]:
    """The outline behind each wall that `measure` gives."""
    return list(dict(_outlines_in_view(scene, scene.objects.named(*OPENINGS), given)).values())


def _outlines_in_view(
    scene: Scene, openings: Instances, given: Given
) -> Iterator[tuple[shapely.Polygon, Outline]]:
    for outline in scene.walls or ():
        polygon = in_view(np.array(outline.corners), scene.camera.size)
        # A class map finds some facade in most photos, so an opening or the user must confirm it.
        is_confirmed = (
            outline.origin is not Origin.CLASS_MAP
            or bool(given.width_m or given.height_m)
            or shapely.contains_xy(polygon, middles(openings.boxes)).any()
        )
        if polygon.area >= MIN_WALL_PIXELS and is_confirmed:
            yield polygon, outline


def _holders(walls: list[shapely.Polygon], openings: Instances) -> Array:
    """The wall that holds each opening's middle, or -1. Of two, the smaller stands in front."""
    holders = np.full(len(openings), -1)
    for index in np.argsort(-shapely.area(walls), kind="stable"):
        holders[shapely.contains_xy(walls[index], middles(openings.boxes))] = index
    return holders


def _without_walls(scene: Scene, found: Instances, given: Given) -> Measurement:
    """Weights that know only openings still give rows and storeys, over the whole photo."""
    if not len(found):
        return Measurement([], [])
    hull = shapely.MultiPoint(box_corners(found.boxes).reshape(-1, 2)).convex_hull
    around = in_view(corners_of(hull.buffer(1, join_style="bevel")), scene.camera.size)
    plane = find_plane(around, False, scene.edges, scene.camera)
    grid = Grid(plane.boxes(found), found.labels == "window")
    figures = replace(_counted(1, found, given), storeys=grid.storeys or None, check=NO_WALL_FINDER)
    cells = zip(_unplaced(found), grid.cells(), strict=True)
    openings = [_placed(opening, 1, cell) for opening, cell in cells]
    return Measurement([MeasuredWall(figures, *grid.shape, None)], openings)


def _counted(number: int, openings: Instances, given: Given) -> WallFigures:
    windows, doors, shops = (int(np.sum(openings.labels == label)) for label in OPENINGS)
    return WallFigures(
        wall=number,
        windows=windows,
        doors=doors,
        shops=shops,
        building=given.building,
        azimuth=given.azimuth,
    )


def _figures(wall: SeenWall, number: int) -> WallFigures:
    ratio = wall.ratio("window")
    knows_hidden = wall.is_drawn or wall.scene.hidden is not None or wall.areas.hidden > 0
    figures = replace(
        _counted(number, wall.openings, wall.given),
        storeys=wall.storeys,
        window_wall_ratio=ratio,
        door_wall_ratio=wall.ratio("door"),
        shop_wall_ratio=wall.ratio("shop"),
        glazing_ratio=wall.ratio("window", "shop"),
        hidden=wall.areas.hidden if knows_hidden else None,
        cut_off=" ".join(wall.cut_off),
        check=check(wall),
        source="labels" if wall.is_drawn else "model",
    )
    if wall.scale is None:
        return figures
    area = wall.areas.wall * wall.scale.across * wall.scale.down
    return replace(
        figures,
        width_m=wall.span[0] * wall.scale.across,
        height_m=wall.span[1] * wall.scale.down,
        wall_area_m2=area,
        window_area_m2=None if ratio is None else ratio * area,
        size_from=wall.scale.source,
    )


def _shape(wall: SeenWall) -> WallShape:
    metres = _points(wall.in_metres(wall.frontal_corners)) if wall.scale else None
    to_frontal = wall.plane.to_frontal.tolist()
    return WallShape(_points(wall.corners), wall.outline.score, to_frontal, metres)


def _points(corners: Array) -> Points:
    return [(x, y) for x, y in corners.tolist()]


def _unplaced(found: Instances) -> list[Opening]:
    fields = zip(found.labels.tolist(), found.scores.tolist(), found.boxes.tolist(), strict=True)
    return [
        Opening(label, score, x0, y0, x1, y1, False) for label, score, (x0, y0, x1, y1) in fields
    ]


def _placed(
    opening: Opening, wall: int, cell: tuple[int | None, int | None], **metres: Any
) -> Opening:
    row, column = cell
    return replace(opening, wall=wall, on_main_facade=wall == 1, row=row, column=column, **metres)


def _metres(wall: SeenWall) -> list[dict[str, float]]:
    """Where each opening lies on a wall, and how large it is."""
    if wall.scale is None:
        return [{}] * len(wall.openings)
    boxes = wall.in_metres(wall.grid.boxes.reshape(-1, 2, 2)).tolist()
    areas = (wall.areas.openings * wall.scale.across * wall.scale.down).tolist()
    return [
        {"left_m": x0, "bottom_m": y0, "width_m": x1 - x0, "height_m": y1 - y0, "area_m2": area}
        for ((x0, y1), (x1, y0)), area in zip(boxes, areas, strict=True)
    ]
