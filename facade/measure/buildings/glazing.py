"""Laying out a wall's openings, so that they keep its glazing ratio and any format takes them.

They are rectangles, each inside one storey and clear of the others.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import brentq

from facade.measure.buildings.apertures import (
    GAP,
    MIN_SIDE,
    Aperture,
    Box,
    area,
    glazed_area,
    is_large_enough,
)
from facade.measure.buildings.infill import assumed_windows
from facade.structures import Array

MIN_PIECE = 0.3  # of an opening's height, that must lie in a storey for it to stay there


def laid_out(
    seen: Sequence[Aperture], width: float, height: float, storeys: int, ratio: float
) -> list[list[Aperture]]:
    """Each storey's openings. Of two that overlap, the earlier in `seen` keeps its shape."""
    levels = np.linspace(0, height, storeys + 1).tolist()
    panels = [(GAP, levels[n] + GAP, width - GAP, levels[n + 1] - GAP) for n in range(storeys)]
    if min(width, levels[1]) < 4 * MIN_SIDE:
        return [[] for _ in panels]
    target = ratio * width * height
    rows = [_clear_of_each_other(_clipped(seen, panel)) for panel in panels]
    for row, added in zip(rows, assumed_windows(rows, panels, target), strict=True):
        row += added
    rooms = [_rooms(row, panel) for row, panel in zip(rows, panels, strict=True)]
    if glazed_area(rooms) < min(target, sum(map(area, panels))):  # only ribbons hold so much
        rows = rooms = [[Aperture("window", panel, is_assumed=True)] for panel in panels]
    return _resized(rows, rooms, target)


def _clipped(seen: Sequence[Aperture], panel: Box) -> Iterator[Aperture]:
    for each in seen:
        left, bottom, right, top = each.box
        box = max(left, panel[0]), max(bottom, panel[1]), min(right, panel[2]), min(top, panel[3])
        if box[3] - box[1] >= MIN_PIECE * min(top - bottom, panel[3] - panel[1]):
            yield each._replace(box=box)


def _clear_of_each_other(apertures: Iterator[Aperture]) -> list[Aperture]:
    kept: list[Aperture] = []
    for each in apertures:
        box = each.box
        for other in kept:
            box = _beside(box, other.box)
        if is_large_enough(box):
            kept.append(each._replace(box=box))
    return kept


def _beside(box: Box, other: Box) -> Box:
    """The largest part of a box that keeps clear of another."""
    left, bottom, right, top = box
    parts = [
        (left, bottom, min(right, other[0] - 2 * GAP), top),
        (max(left, other[2] + 2 * GAP), bottom, right, top),
        (left, bottom, right, min(top, other[1] - 2 * GAP)),
        (left, max(bottom, other[3] + 2 * GAP), right, top),
    ]
    return max(filter(is_large_enough, parts), key=area, default=(0, 0, 0, 0))


def _rooms(row: list[Aperture], panel: Box) -> list[Aperture]:
    """Each opening, grown sideways and then up and down, until it is halfway to the next."""
    boxes = np.reshape([each.box for each in row], (-1, 4))
    for axis in (0, 1):
        low, high, other_low, other_high = boxes.T[[axis, axis + 2, 1 - axis, 3 - axis]]
        in_line = (other_low[:, None] < other_high + GAP) & (other_low < other_high[:, None] + GAP)
        precedes = in_line & (high[:, None] <= low)
        between = (high[:, None] + low) / 2
        boxes[:, axis + 2] = (between - GAP).min(axis=1, where=precedes, initial=panel[axis + 2])
        boxes[:, axis] = (between + GAP).max(axis=0, where=precedes, initial=panel[axis])
    return [each._replace(box=box) for each, box in zip(row, _boxes(boxes), strict=True)]


def _resized(
    rows: list[list[Aperture]], rooms: list[list[Aperture]], target: float
) -> list[list[Aperture]]:
    """All glazing shrinks about its middle, or grows into its room, by one share."""
    is_too_much = glazed_area(rows) >= target
    limits = [[_middle(each) for each in row] for row in rows] if is_too_much else rooms

    def moved(share: float) -> list[list[Aperture]]:
        return [
            [_towards(*pair, share) for pair in zip(row, limit, strict=True)]
            for row, limit in zip(rows, limits, strict=True)
        ]

    def excess(share: float) -> float:
        return glazed_area(moved(share)) - target

    share = brentq(excess, 0, 1, xtol=1e-6) if excess(0) * excess(1) < 0 else float(bool(excess(0)))
    return [[each for each in row if is_large_enough(each.box)] for row in moved(share)]


def _middle(aperture: Aperture) -> Aperture:
    left, bottom, right, top = aperture.box
    x, y = (left + right) / 2, (bottom + top) / 2
    return aperture._replace(box=(x, y, x, y))


def _towards(aperture: Aperture, limit: Aperture, share: float) -> Aperture:
    if not aperture.is_glazed:
        return aperture
    (box,) = _boxes(aperture.box + share * np.subtract([limit.box], aperture.box))
    return aperture._replace(box=box)


def _boxes(array: Array) -> list[Box]:
    return [(left, bottom, right, top) for left, bottom, right, top in array.tolist()]
