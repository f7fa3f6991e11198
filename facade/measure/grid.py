"""Rows, columns and storeys, from (N, 4) boxes in a frontal view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facade.structures import Array

X, Y = 0, 1


@dataclass(frozen=True, eq=False)
class Grid:
    """A wall's openings. Rows and columns are those of its windows."""

    boxes: Array
    is_window: Array

    @cached_property
    def _lines(self) -> tuple[list[int], list[int]]:
        windows = self.boxes[self.is_window]
        return lines(windows, Y).tolist(), lines(windows, X).tolist()

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self._lines
        return len(set(rows)), len(set(columns))

    @cached_property
    def storeys(self) -> int:
        return count_storeys(self.boxes[self.is_window], self.boxes[~self.is_window])

    @cached_property
    def full_rows(self) -> int:
        """The storeys that show in rows of several windows."""
        rows = np.array(self._lines[0], int)
        in_full_row = np.bincount(rows)[rows] >= 2
        return count_storeys(self.boxes[self.is_window][in_full_row], self.boxes[:0])

    def cells(self) -> list[tuple[int | None, int | None]]:
        """Each window's row and column, from 1 at the bottom left. Other openings have neither."""
        top = self.shape[0]
        windows = ((top - row, column + 1) for row, column in zip(*self._lines, strict=True))
        return [next(windows) if is_window else (None, None) for is_window in self.is_window]


def lines(boxes: Array, axis: int) -> Array:
    """Each box's column (X) or row (Y), counted from 0 at the left or the top."""
    centres = (boxes[:, axis] + boxes[:, axis + 2]) / 2
    reach = 0.4 * (boxes[:, axis + 2] - boxes[:, axis])
    position = np.zeros(len(boxes))
    free = np.ones(len(boxes), bool)
    while free.any():  # the line through the most boxes takes them all
        starts, ends = np.sort((centres - reach)[free]), np.sort((centres + reach)[free])
        tried = centres[free]
        crossed = np.searchsorted(starts, tried, "right") - np.searchsorted(ends, tried)
        line = tried[crossed.argmax()]
        taken = free & (np.abs(centres - line) <= reach)
        position[taken], free[taken] = line, False
    return np.unique(position, return_inverse=True)[1]


def count_storeys(windows: Array, entrances: Array) -> int:
    """Rows of windows, less cellar lights and rows between floors, plus a floor of entrances."""
    if not len(windows):
        return int(len(entrances) > 0)
    row = lines(windows, Y)
    members = [windows[row == number] for number in range(row.max() + 1)]
    levels = np.array([np.median(boxes[:, 1] + boxes[:, 3]) / 2 for boxes in members])
    heights = np.array([np.median(boxes[:, 3] - boxes[:, 1]) for boxes in members])
    glazing = np.array([(boxes[:, 2:] - boxes[:, :2]).prod(1).sum() for boxes in members])
    is_major = glazing >= 0.4 * glazing.max()
    typical = np.median(heights[is_major])
    gaps = np.diff(levels[is_major])
    pitch = min(np.median(gaps), 3 * typical) if len(gaps) else 1.8 * typical

    candidates = [
        levels[number]
        for number in np.argsort(-glazing, kind="stable")
        if number < len(members) - 1 or heights[number] > 0.5 * typical
    ]
    # An entrance's head is about level with the heads of its floor's windows.
    heads = entrances[:, 1] + typical / 2
    if (below := heads[heads > max(candidates)]).size:
        candidates.append(np.median(below))
    floors: list[float] = []
    for level in candidates:
        if all(abs(level - floor) > 0.6 * pitch for floor in floors):
            floors.append(level)
    return len(floors)
