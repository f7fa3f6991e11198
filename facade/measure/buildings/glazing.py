"""Laying out a wall's openings, so that they keep its glazing ratio and any format takes them.

They are rectangles, each inside one storey and clear of the others. A box is left, bottom,
right and top, in metres from the wall's bottom left corner.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from facade.structures import Array

Box = tuple[float, float, float, float]

GAP = 0.004  # metres of wall around an opening
MIN_SIDE = 0.05
MIN_PIECE = 0.3  # of an opening's height, that must lie in a storey for it to stay there
USUAL_WINDOW = 1.2, 0.5  # its width in metres, and its share of a storey's height
SILL = 0.6  # the share of the wall above and below an assumed window, that lies below it
MAX_BAYS = 200


class Aperture(NamedTuple):
    label: str  # window, shop or door
    box: Box
    is_assumed: bool = False

    @property
    def is_glazed(self) -> bool:
        return self.label != "door"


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
    for row, added in zip(rows, _assumed(rows, panels, target), strict=True):
        row += added
    rooms = [_rooms(row, panel) for row, panel in zip(rows, panels, strict=True)]
    if _glazed_area(rooms) < min(target, sum(map(_area, panels))):  # only ribbons hold so much
        rows = rooms = [[Aperture("window", panel, is_assumed=True)] for panel in panels]
    return _resized(rows, rooms, target)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _is_large_enough(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= MIN_SIDE


def _glazed_area(rows: list[list[Aperture]]) -> float:
    return sum(_area(each.box) for row in rows for each in row if each.is_glazed)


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
        if _is_large_enough(box):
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
    return max(filter(_is_large_enough, parts), key=_area, default=(0, 0, 0, 0))


def _assumed(rows: list[list[Aperture]], panels: list[Box], target: float) -> list[list[Aperture]]:
    """Windows for what was not seen, in the widest bare stretches of the storeys."""
    storey = panels[0][3] - panels[0][1]
    width, height = USUAL_WINDOW[0], USUAL_WINDOW[1] * storey
    if windows := [each.box for row in rows for each in row if each.label == "window"]:
        width, height = np.median(np.diff(np.reshape(windows, (-1, 2, 2)), axis=1), axis=0)[0]
    count = round((target - _glazed_area(rows)) / (width * height))
    if target and not _glazed_area(rows):  # the same on every storey
        count = len(rows) * max(round(count / len(rows)), 1)

    gaps = [(n, *gap) for n, row in enumerate(rows) for gap in _bare_stretches(row, panels[n])]
    lengths = np.array([end - start for _, start, end in gaps])
    bays = (lengths[:, None] / np.arange(1, MAX_BAYS + 1)).ravel()
    widest = np.argsort(-bays, kind="stable")[: max(count, 0)]
    counts = np.bincount(widest[bays[widest] > 4 * MIN_SIDE] // MAX_BAYS, minlength=len(gaps))
    added: list[list[Aperture]] = [[] for _ in rows]
    for (n, start, end), count in zip(gaps, counts.tolist(), strict=True):
        bottom = panels[n][1] + SILL * (storey - height)
        for bay in range(count):
            middle = start + (bay + 0.5) * (end - start) / count
            half = min(width, 0.8 * (end - start) / count) / 2
            box = middle - half, bottom, middle + half, bottom + height
            added[n].append(Aperture("window", box, is_assumed=True))
    return added


def _bare_stretches(row: list[Aperture], panel: Box) -> Iterator[tuple[float, float]]:
    start = panel[0]
    for left, _, right, _ in [*sorted(each.box for each in row), (panel[2], 0, panel[2], 0)]:
        yield start, max(left, start)
        start = max(start, right)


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
    is_too_much = _glazed_area(rows) >= target
    limits = [[_middle(each) for each in row] for row in rows] if is_too_much else rooms

    def moved(share: float) -> list[list[Aperture]]:
        return [
            [_towards(*pair, share) for pair in zip(row, limit, strict=True)]
            for row, limit in zip(rows, limits, strict=True)
        ]

    def excess(share: float) -> float:
        return _glazed_area(moved(share)) - target

    share = brentq(excess, 0, 1, xtol=1e-6) if excess(0) * excess(1) < 0 else float(bool(excess(0)))
    return [[each for each in row if _is_large_enough(each.box)] for row in moved(share)]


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
