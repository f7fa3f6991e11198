"""A measured facade as CityJSON 2.0: a LoD3 wall, with its openings as child surfaces."""

import math
from typing import Any

import numpy as np

from facade.measure.survey import Survey
from facade.structures import Array

SURFACES = {"window": "Window", "door": "Door", "shop": "Window"}
MILLIMETRE = 0.001
GAP = 10  # millimetres of wall around each hole, which a valid polygon needs

Rectangle = tuple[int, int, int, int]  # left, bottom, right, top


def cityjson(name: str, survey: Survey, azimuth: float | None) -> dict[str, Any]:
    """The wall stands on the origin, with x east and y north. It faces south unless told."""
    measures = survey.measures
    assert measures.width_m and measures.height_m
    wall = 0, 0, round(measures.width_m / MILLIMETRE), round(measures.height_m / MILLIMETRE)
    holes = _holes(survey, wall)

    # Seen from outside, the wall runs to the right, and each outer ring anticlockwise.
    facing = math.radians(180 if azimuth is None else azimuth)
    vertices = [
        [round(-along * math.cos(facing)), round(along * math.sin(facing)), up]
        for left, bottom, right, top in (wall, *holes)
        for along, up in ((left, bottom), (right, bottom), (right, top), (left, top))
    ]
    outer, *rings = np.arange(len(vertices)).reshape(-1, 4).tolist()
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
        "storeysAboveGround": measures.storeys,
        "windowWallRatio": measures.window_wall_ratio,
    }
    return {
        "type": "CityJSON",
        "version": "2.0",
        "transform": {"scale": [MILLIMETRE] * 3, "translate": [0.0] * 3},
        "CityObjects": {
            name: {"type": "Building", "attributes": attributes, "geometry": [geometry]}
        },
        "vertices": vertices,
    }


def _holes(survey: Survey, wall: Rectangle) -> dict[Rectangle, str]:
    """Openings inside the wall and clear of one another. The less sure of two gives way."""
    holes: dict[Rectangle, str] = {}
    placed = np.zeros((len(survey.openings), 4), int)
    for opening in sorted(survey.openings, key=lambda item: -item.score):
        metres = opening.left_m, opening.bottom_m, opening.width_m, opening.height_m
        if None in metres:
            continue
        corner, size = np.rint(np.reshape(np.array(metres), (2, 2)) / MILLIMETRE).astype(int)
        box = np.clip([*corner, *corner + size], GAP, np.tile(wall[2:], 2) - GAP)
        others = placed[: len(holes)]
        for other in others[
            ((others[:, :2] < box[2:] + GAP) & (others[:, 2:] > box[:2] - GAP)).all(1)
        ]:
            box = _clear_of(box, other)
        if (box[2:] - box[:2] > GAP).all():
            placed[len(holes)] = box
            holes[tuple(box.tolist())] = opening.label
    return holes


def _clear_of(box: Array, other: Array) -> Array:
    """The largest part of a box that lies to one side of another."""
    parts = np.tile(box, (4, 1))
    parts[[0, 1], [0, 1]] = np.maximum(box[:2], other[2:] + GAP)
    parts[[2, 3], [2, 3]] = np.minimum(box[2:], other[:2] - GAP)
    return parts[(parts[:, 2:] - parts[:, :2]).clip(min=0).prod(1).argmax()]
