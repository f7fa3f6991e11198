"""A photo's main wall as CityJSON 2.0: a LoD3 wall, with its openings as child surfaces."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from facade.files import write_text
from facade.measure.figures import Opening, Points
from facade.measure.outline import corners_of, largest_part
from facade.results.record import Record
from facade.structures import Array

SURFACES = {"window": "Window", "door": "Door", "shop": "Window"}
MILLIMETRE = 0.001
GAP = 0.01  # metres of wall around each hole, which a valid polygon needs


def main_outline(record: Record) -> Points | None:
    """In metres. Without one there is no file."""
    walls = record.measurement.walls
    return walls[0].shape.outline_m if walls and walls[0].shape else None


def write_cityjson(path: Path, record: Record) -> None:
    """The wall stands on the origin, with x east and y north. It faces south unless told."""
    figures, wall = record.measurement.walls[0].figures, shapely.Polygon(main_outline(record))
    holes = _holes(wall, [each for each in record.measurement.openings if each.on_main_facade])
    azimuth = 180 if figures.azimuth is None else figures.azimuth
    vertices: dict[tuple[int, ...], int] = {}
    outer, *rings = (
        list(dict.fromkeys(vertices.setdefault(vertex, len(vertices)) for vertex in ring))
        for polygon in (wall, *holes)
        for ring in [map(tuple, _vertices(polygon, azimuth).tolist())]
    )
    children = list(range(1, len(holes) + 1))
    surfaces: list[dict[str, Any]] = [{"type": "WallSurface", "children": children}]
    surfaces += [{"type": SURFACES[label], "parent": 0, "class": label} for label in holes.values()]
    geometry = {
        "type": "MultiSurface",
        "lod": "3",
        "boundaries": [[outer, *(ring[::-1] for ring in rings)], *([ring] for ring in rings)],
        "semantics": {"surfaces": surfaces, "values": [0, *children]},
    }
    attributes = {
        "storeysAboveGround": figures.storeys,
        "windowWallRatio": figures.window_wall_ratio,
    }
    building = {"type": "Building", "attributes": attributes, "geometry": [geometry]}
    city = {
        "type": "CityJSON",
        "version": "2.0",
        "transform": {"scale": [MILLIMETRE] * 3, "translate": [0.0] * 3},
        "CityObjects": {record.photo.name: building},
        "vertices": list(vertices),
    }
    write_text(path, json.dumps(city))


def _vertices(polygon: shapely.Polygon, azimuth: float) -> Array:
    """Seen from outside, the wall runs to the right, and each ring anticlockwise."""
    along, up = corners_of(shapely.orient_polygons(polygon)).T
    facing = math.radians(azimuth)
    metres = np.column_stack([-along * math.cos(facing), along * math.sin(facing), up])
    return np.rint(metres / MILLIMETRE).astype(int)


def _holes(wall: shapely.Polygon, openings: list[Opening]) -> dict[shapely.Polygon, str]:
    """Inside the wall and clear of one another. The less sure of two gives way."""
    openings = sorted(openings, key=lambda opening: -opening.score)
    boxes = np.array([_rectangle(opening) for opening in openings], object)
    grown = shapely.buffer(boxes, GAP, join_style="mitre")
    inside, neighbours = wall.buffer(-GAP, join_style="mitre"), shapely.STRtree(grown)
    holes = {}
    for index, (box, opening) in enumerate(zip(boxes, openings, strict=True)):
        near = neighbours.query(box)
        hole = largest_part((box & inside) - shapely.union_all(grown[near[near < index]]))
        if not hole.buffer(-GAP).is_empty and not hole.intersects(boxes[near[near < index]]).any():
            holes[hole] = opening.label
    return holes


def _rectangle(opening: Opening) -> shapely.Polygon:
    """With the area that the tables count."""
    place = opening.left_m, opening.bottom_m, opening.width_m, opening.height_m
    corner, size = np.array(place, float).reshape(2, 2)
    half = size / 2 * math.sqrt((opening.area_m2 or 0) / size.prod())
    return shapely.box(*corner + size / 2 - half, *corner + size / 2 + half)
