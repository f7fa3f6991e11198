"""The measured sides of a building. A side is made of parts, which add up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facade.files import plain_name
from facade.measure.buildings.parts import Part, PhotoWall, mean
from facade.measure.site.frame import turn

SAME_SIDE = 15  # degrees between the azimuths of two photos of a side that is on no footprint
SAME_PART = 0.5  # of the shorter of two stretches, that they must share


@dataclass(frozen=True, eq=False)
class MeasuredSide:
    walls: list[PhotoWall]

    @cached_property
    def parts(self) -> list[Part]:
        """From left to right: by their place on the footprint, or else by their names."""
        if any(wall.match.stretch for wall in self.walls):
            return _by_stretch(self.walls)
        named = defaultdict(list)
        for wall in self.walls:
            named[plain_name(wall.part)].append(wall)
        return [Part(named[name]) for name in sorted(named)]

    @cached_property
    def azimuth(self) -> float | None:
        first, *others = [wall.figures.azimuth for part in self.parts for wall in part.trusted]
        if first is None:
            return None
        return float(first + turn(np.array([first, *others]) - first).mean()) % 360

    def total(self, column: str) -> float | None:
        """None unless every part has a size."""
        sizes = [part.size(column) or 0 for part in self.parts]
        return sum(sizes) if all(sizes) else None

    def ratio(self, column: str) -> float | None:
        return mean([part.ratio(column) for part in self.parts], self._shares("wall_area_m2"))

    def places(self, length: float) -> list[tuple[Part, float, float]]:
        """Where each part starts and ends, on a side of that length."""
        if any(wall.footprint for wall in self.walls):
            return [(p, *p.lead.match.stretch) for p in self.parts if p.lead.match.stretch]
        ends = (np.cumsum([0, *self._shares("width_m")]) * length).tolist()
        return list(zip(self.parts, ends, ends[1:], strict=False))

    @property
    def flags(self) -> list[str]:
        """Those of the walls that count."""
        checks = (wall.figures.check for part in self.parts for wall in part.trusted)
        return [reason for check in checks for reason in check.split("; ") if reason]

    def disagreements(self) -> Iterator[str]:
        for part in self.parts:
            yield from part.disagreements()
        if len({bool(wall.part) for wall in self.walls}) > 1 and not self.walls[0].footprint:
            yield "only some of its photos name a part, so the others count as one more"

    def _shares(self, column: str) -> list[float]:
        total = self.total(column)
        return [(p.size(column) or 0) / total if total else 1 / len(self.parts) for p in self.parts]


def by_azimuth(walls: Sequence[PhotoWall]) -> list[MeasuredSide]:
    """Walls that have no azimuth make a side only where no other has one."""
    sides: dict[float, list[PhotoWall]] = defaultdict(list)
    for wall in sorted(walls, key=lambda wall: wall.distrust):
        if (azimuth := wall.figures.azimuth) is not None:
            near = (known for known in sides if abs(turn(known - azimuth)) <= SAME_SIDE)
            sides[next(near, azimuth)].append(wall)
    if walls and not sides:
        return [MeasuredSide(list(walls))]
    return [MeasuredSide(side) for side in sides.values()]


def _by_stretch(walls: list[PhotoWall]) -> list[Part]:
    """The widest photos found the parts. One whose place is not known joins the first."""
    parts: dict[tuple[float, float], list[PhotoWall]] = defaultdict(list)
    for wall in sorted(walls, key=lambda wall: -wall.length):
        start, end = wall.match.stretch or next(iter(parts))
        shared = {known: min(end, known[1]) - max(start, known[0]) for known in parts}
        same = (known for known in parts if shared[known] > SAME_PART * (end - start))
        parts[next(same, (start, end))].append(wall)
    return [Part(parts[stretch]) for stretch in sorted(parts)]
