"""Several photos of the same piece of wall, as one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from facade.measure.figures import Opening, WallFigures
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import Position
from facade.measure.site.match import Match

MAX_RATIO_GAP = 0.07  # between two photos of one wall
MAX_SIZE_RATIO = 1.15
MIN_SHARE = 0.5  # of the widest photo's stretch, that another must show to be compared with it


@dataclass(frozen=True, eq=False)
class PhotoWall:
    """A row of walls.csv, with what a building needs beside it."""

    image: str
    figures: WallFigures
    match: Match
    footprint: Footprint | None  # that it was matched to
    part: str
    openings: list[Opening]
    other: dict[str, str]
    camera: Position | None

    @property
    def distrust(self) -> tuple[bool, bool]:
        return self.figures.source != "labels", bool(self.figures.check)

    @property
    def weight(self) -> float:
        """For how much of the wall it shows."""
        bare = max(1 - (self.figures.hidden or 0), 0.01)
        return bare * (self.length or 1) / (1 + len(self.figures.cut_off.split()))

    @property
    def length(self) -> float:
        """Of its stretch of a footprint's side, or 0."""
        start, end = self.match.stretch or (0, 0)
        return end - start

    @property
    def mean_height(self) -> float | None:
        """That of a rectangle with its width and area, so a gable counts by half."""
        if self.figures.cut_off:  # the photo's edge cuts it at a slant
            return self.figures.height_m
        area, width = self.figures.wall_area_m2, self.figures.width_m
        return area / width if area and width else None

    @property
    def has_full_height(self) -> bool:
        return {"top", "bottom"}.isdisjoint(self.figures.cut_off.split())


def best[T](items: Sequence[T], fault: Callable[[T], Any]) -> list[T]:
    """All that share the least fault."""
    least = min(map(fault, items), default=None)
    return [item for item in items if fault(item) == least]


def mean(values: Sequence[float | None], weights: Sequence[float]) -> float | None:
    """Of those that are known."""
    known = [pair for pair in zip(values, weights, strict=True) if pair[0] is not None]
    if not known:
        return None
    numbers, shares = np.array(known, float).T
    return float(numbers @ (shares / shares.sum()))


def storeys_of(walls: Sequence[PhotoWall]) -> int | None:
    counted = [wall for wall in walls if wall.figures.storeys]
    trusted = best(counted, lambda wall: (not wall.has_full_height, wall.distrust))
    counts = sorted(wall.figures.storeys or 0 for wall in trusted)
    return counts[len(counts) // 2] if counts else None


@dataclass(frozen=True, eq=False)
class Part:
    walls: list[PhotoWall]

    @cached_property
    def _comparable(self) -> list[PhotoWall]:
        """Less the photos that show only a corner of it."""
        longest = max(wall.length for wall in self.walls)
        return [wall for wall in self.walls if wall.length >= MIN_SHARE * longest]

    @cached_property
    def trusted(self) -> list[PhotoWall]:
        return best(self._comparable, lambda wall: wall.distrust)

    @cached_property
    def _sized(self) -> list[PhotoWall]:
        sized = [wall for wall in self._comparable if wall.mean_height]
        return best(sized, lambda wall: (bool(wall.figures.cut_off), wall.distrust))

    @cached_property
    def lead(self) -> PhotoWall:
        """The photo whose openings go into the model."""
        return max(self.trusted, key=lambda wall: (bool(wall.mean_height), wall.weight))

    def ratio(self, column: str) -> float | None:
        return _mean_of(self.trusted, column)

    def size(self, column: str) -> float | None:
        return _mean_of(self._sized, column)

    def disagreements(self) -> Iterator[str]:
        """Once a person has settled a wall, the model's other views of it do not count."""
        walls = best(self._comparable, lambda wall: wall.figures.source != "labels")
        ratios = [wall.figures.glazing_ratio or 0 for wall in walls]
        if np.ptp(ratios) > MAX_RATIO_GAP:
            yield f"its photos disagree on the glazing ratio ({min(ratios):.2f}, {max(ratios):.2f})"
        if len({wall.figures.storeys for wall in walls if wall.has_full_height} - {None}) > 1:
            yield "its photos disagree on the storeys"
        uncut = [wall.figures for wall in walls if not wall.figures.cut_off]
        sizes = np.array([(each.width_m, each.height_m) for each in uncut if each.width_m], float)
        if len(sizes) and (sizes.max(axis=0) > MAX_SIZE_RATIO * sizes.min(axis=0)).any():
            yield "its photos disagree on its size"


def _mean_of(walls: list[PhotoWall], column: str) -> float | None:
    values = [getattr(wall.figures, column) for wall in walls]
    return mean(values, [wall.weight for wall in walls])
