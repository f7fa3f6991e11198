"""A plan for a building that has no footprint."""

from collections.abc import Sequence

import numpy as np

from facade.measure.buildings.sides import MeasuredSide
from facade.measure.site.footprint import Corner, Footprint
from facade.measure.site.frame import towards

SOUTH = 180


def rectangle(
    name: str, sides: Sequence[MeasuredSide]
) -> tuple[Footprint, dict[int, MeasuredSide]]:
    """With the measured sides by their index in it. At least one of them needs a size.

    It starts with the widest, at the origin. Sides that face nearly the same way share an edge.
    """
    front = max(sides, key=_width)
    edges: list[list[MeasuredSide]] = [[], [], [], []]
    for side in sides:
        edges[round((_azimuth(front) - _azimuth(side)) / 90) % 4].append(side)
    lengths = [sum(map(_width, edge)) for edge in edges]
    width = max(lengths[::2])
    depth = max(lengths[1::2]) or width

    corners: list[Corner] = []
    measured: dict[int, MeasuredSide] = {}
    corner = np.zeros(2)
    for turns, (edge, length) in enumerate(zip(edges, (width, depth) * 2, strict=True)):
        along = length * towards(_azimuth(front) - 90 * (turns + 1))
        widths = np.array([_width(side) or width for side in edge] or [length])
        measured.update(enumerate(edge, start=len(corners)))
        for share in widths / widths.sum():
            east, north = corner.round(6).tolist()
            corners.append(Corner(east, north))
            corner = corner + share * along
    return Footprint(name, [[corners]]), measured


def _width(side: MeasuredSide) -> float:
    return sum(part.size("width_m") or 0 for part in side.parts)


def _azimuth(side: MeasuredSide) -> float:
    return SOUTH if side.azimuth is None else side.azimuth
