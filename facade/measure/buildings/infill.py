"""Windows for what was not seen of a wall."""

from collections.abc import Iterator

import numpy as np

from facade.measure.buildings.apertures import (
    MIN_SIDE,
    Aperture,
    Box,
    glazed_area,
)

USUAL_WINDOW = 1.2, 0.5  # its width in metres, and its share of a storey's height
SILL = 0.6  # the share of the wall above and below an assumed window, that lies below it
MAX_BAYS = 200


def assumed_windows(
    rows: list[list[Aperture]], panels: list[Box], target: float
) -> list[list[Aperture]]:
    """Like those in `rows`, in the widest bare stretches, until they near the target area."""
    storey = panels[0][3] - panels[0][1]
    width, height = USUAL_WINDOW[0], USUAL_WINDOW[1] * storey
    if windows := [each.box for row in rows for each in row if each.label == "window"]:
        width, height = np.median(np.diff(np.reshape(windows, (-1, 2, 2)), axis=1), axis=0)[0]
    count = round((target - glazed_area(rows)) / (width * height))
    if target and not glazed_area(rows):  # the same on every storey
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
