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
    steps = np.roll(ring, -1, axis=0) - ring
    lengths = np.linalg.norm(steps, axis=1)
    directions = steps / lengths[:, None]
    for side, contacts in enumerate(_contacts(ring, steps, directions, neighbours)):
        for metres, is_shared in _stretches(contacts, float(lengths[side])):
            east, north = (ring[side] + metres * directions[side]).round(3).tolist()
            yield Corner(east, north, is_shared)


def _contacts(
    starts: Array, steps: Array, directions: Array, neighbours: shapely.Geometry
) -> list[list[tuple[float, float]]]:
    """For each side, from where to where along it each neighbour touches it."""
    near, far = (starts + metres * directions[:, ::-1] * (1, -1) for metres in TOUCHING)
    strips = shapely.polygons(np.stack([near, near + steps, far + steps, far], axis=1))
    touched = np.flatnonzero(shapely.intersects(strips, neighbours))
    overlaps = shapely.intersection(strips[touched], neighbours)
    parts, owners = shapely.get_parts(overlaps, return_index=True)
    contacts: list[list[tuple[float, float]]] = [[] for _ in starts]
    for part, side in zip(parts, touched[owners], strict=True):
        if part.area:
            span = (shapely.get_coordinates(part) - starts[side]) @ directions[side]
            contacts[side].append((span.min(), span.max()))
    return contacts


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
