"""From a scene to its measured walls."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from facade.classes import OPENINGS
from facade.measure.checks import NO_WALL_FINDER, check
from facade.measure.figures import (
    MeasuredWall,
    Measurement,
    Opening,
    WallFigures,
    WallShape,
)
from facade.measure.given import Given
from facade.measure.grid import Grid
from facade.measure.outline import corners_of, in_view
from facade.measure.panorama import sphere
from facade.measure.plane import find_plane
from facade.measure.scene import Outline, Scene, predicted_scene
from facade.measure.seen import outlines_in_view, seen_walls
from facade.measure.site.placing import placed
from facade.measure.wall import SeenWall
from facade.structures import Array, Instances, Prediction, as_points, box_corners


def measure(scene: Scene, given: Given | None = None) -> Measurement:
    """Walls are numbered from 1 in the scene's order, less any that lie outside the photo."""
    given, found = given or Given(), scene.objects.named(*OPENINGS)
    if scene.walls is None:
        return _without_walls(scene, found, given)
    seen = dict(seen_walls(scene, found, given))
    walls, openings = [], _on_no_wall(found)
    located = placed(list(seen), scene.camera, given.footprints)
    for number, (wall, own) in enumerate(zip(located, seen.values(), strict=True), start=1):
        figures = _figures(wall, number)
        walls.append(MeasuredWall(figures, *wall.grid.shape, _shape(wall), wall.match))
        for place, cell, metres in zip(own, wall.grid.cells(), _metres(wall), strict=True):
            openings[place] = _on_wall(openings[place], number, cell, **metres)
    return Measurement(walls, openings)


def measure_prediction(prediction: Prediction, photo: Array) -> list[WallFigures]:
    """Each predicted wall's figures, for a photo of which nothing else is known."""
    return [wall.figures for wall in measure(predicted_scene(prediction, photo)).walls]


def measured_outlines(scene: Scene, given: Given) -> list[Outline]:
    """The outline behind each wall that `measure` gives."""
    return list(outlines_in_view(scene, scene.objects.named(*OPENINGS), given).values())


def _without_walls(scene: Scene, found: Instances, given: Given) -> Measurement:
    """Weights that know only openings still give rows and storeys, over the whole photo."""
    if not len(found):
        return Measurement([], [])
    hull = shapely.MultiPoint(box_corners(found.boxes).reshape(-1, 2)).convex_hull
    around = in_view(corners_of(hull.buffer(1, join_style="bevel")), scene.camera.size)
    plane = find_plane(around, False, scene.edges, scene.camera)
    grid = Grid(plane.boxes(found), found.labels == "window")
    figures = replace(_counted(1, found, given), storeys=grid.storeys or None, check=NO_WALL_FINDER)
    cells = zip(_on_no_wall(found), grid.cells(), strict=True)
    openings = [_on_wall(opening, 1, cell) for opening, cell in cells]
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
        building=wall.match.building or wall.given.building,
        azimuth=wall.match.azimuth if wall.given.azimuth is None else wall.given.azimuth,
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
    to_frontal = wall.plane.to_frontal.tolist()
    view, outline = wall.view, wall.corners
    if view:
        outline = sphere.curve(view.panorama, view.to_panorama(outline))
    return WallShape(as_points(outline), wall.outline.score, to_frontal, view)


def _on_no_wall(found: Instances) -> list[Opening]:
    fields = zip(found.labels.tolist(), found.scores.tolist(), found.boxes.tolist(), strict=True)
    return [
        Opening(label, score, x0, y0, x1, y1, False) for label, score, (x0, y0, x1, y1) in fields
    ]


def _on_wall(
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
