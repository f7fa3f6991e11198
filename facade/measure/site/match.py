"""Where a wall stands."""

from dataclasses import dataclass

from facade.measure.site.frame import Position


@dataclass(frozen=True)
class Match:
    building: str = ""  # a footprint's name
    side: int | None = None  # among that footprint's sides
    azimuth: float | None = None
    stretch: tuple[float, float] | None = None  # in metres from the side's left end
    is_whole: bool = False
    line: list[Position] | None = None  # its left and its right end
    doubt: str = ""  # a reason for the wall's `check`
