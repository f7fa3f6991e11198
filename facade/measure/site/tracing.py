"""From a polygon as it was mapped to the sides that one would count in the street."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from facade.measure.outline import corners_of
from facade.measure.site.footprint import Corner, Ring
from facade.measure.site.frame import bearing, turn
from facade.structures import Array

ROUGHNESS = 0.3  # metres: a step in a wall that is no corner
MAX_KINK, MAX_BULGE = 10, 1.0  # degrees and metres by which one side may bend
TOUCHING = 0.05, 0.4  # metres before a side, between which a neighbour touches it
MIN_STRETCH = 1.0  # metres of a side that are told apart as shared or free
MIN_AREA = 1.0  # square metres of a wing


def traced(shape: shapely.Geometry, neighbours: shapely.Geometry) -> list[list[Ring]]:
    """The wings of a valid shape in metres. A side ends where a neighbour begins to touch it."""
    wings = (_straightened(wing) for wing in shapely.get_parts(shape) if wing.area >= MIN_AREA)
    return [
        [list(_corners(corners_of(ring), neighbours)) for ring in shapely.get_rings(wing)]
        for wing in map(shapely.orient_polygons, wings)
    ]


def _straightened(wing: shapely.Polygon) -> shapely.Polygon:
    smooth = wing.simplify(ROUGHNESS)
    outer, *courtyards = (_without_kinks(corners_of(ring)) for ring in shapely.get_rings(smooth))
    straight = shapely.Polygon(outer, courtyards)
    return straight if straight.is_valid else smooth


def _without_kinks(corners: Array) -> Array:
    while len(corners) > 3:
        arriving = corners - np.roll(corners, 1, axis=0)
        leaving = np.roll(arriving, -1, axis=0)
        kinks = np.abs(turn(bearing(leaving) - bearing(arriving)))
        doubled_areas = np.abs(np.linalg.det(np.stack([arriving, leaving], axis=1)))
        bulges = doubled_areas / np.linalg.norm(arriving + leaving, axis=1)
        bulges[kinks > MAX_KINK] = np.inf
        if bulges.min() > MAX_BULGE:
            break
        corners = np.delete(corners, bulges.argmin(), axis=0)
    return corners


def _corners(ring: Array, neighbours: shapely.Geometry) -> Iterator[Corner]:
    for start, end in zip(ring, np.roll(ring, -1, axis=0), strict=True):
        length = float(np.linalg.norm(end - start))
        along = (end - start) / length
        for metres, is_shared in _stretches(_contacts(start, along, length, neighbours), length):
            east, north = (start + metres * along).round(3).tolist()
            yield Corner(east, north, is_shared)


def _contacts(
    start: Array, along: Array, length: float, neighbours: shapely.Geometry
) -> list[tuple[float, float]]:
    """From where to where along a side each neighbour touches it."""
    axes = np.array([along, (along[1], -along[0])])
    strip = shapely.box(0, TOUCHING[0], length, TOUCHING[1])
    touched = shapely.transform(strip, lambda points: start + points @ axes) & neighbours
    spans = (
        (shapely.get_coordinates(part) - start) @ along
        for part in shapely.get_parts(touched)
        if part.area
    )
    return [(span.min(), span.max()) for span in spans]


def _stretches(contacts: list[tuple[float, float]], length: float) -> Iterator[tuple[float, bool]]:
    """Where each shared or free stretch starts."""
    breaks = [0.0]
    for metres in sorted(end for contact in contacts for end in contact):
        if breaks[-1] + MIN_STRETCH <= metres <= length - MIN_STRETCH:
            breaks.append(metres)
    before = None
    for first, last in pairwise([*breaks, length]):
        touched = sum(max(min(last, end) - max(first, begin), 0) for begin, end in contacts)
        if (is_shared := bool(touched > (last - first) / 2)) != before:
            yield first, is_shared
        before = is_shared
