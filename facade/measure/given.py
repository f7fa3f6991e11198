"""What a user says of a wall, and the metres that follow from it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from facade.errors import FacadeError
from facade.measure.site.footprint import Footprint

MIN_METRES, MAX_METRES = 0.1, 10_000


def check_metres(name: str, value: float | None) -> None:
    if value is not None and not MIN_METRES <= value <= MAX_METRES:
        raise FacadeError(f"{name} is {value:g}, but must be {MIN_METRES} to {MAX_METRES} metres")


class Scale(NamedTuple):
    """Metres to a unit of the frontal view, and what gave them."""

    across: float
    down: float
    source: str


@dataclass(frozen=True)
class Given:
    width_m: float | None = None
    height_m: float | None = None  # from the ground to the wall's highest point
    storey_height_m: float | None = None
    building: str = ""
    azimuth: float | None = None  # where the wall faces, in degrees clockwise from north
    other: dict[str, str] = field(default_factory=dict)  # a sheet's own columns
    part: str = ""  # of its side; walls of different parts add up
    position: tuple[float, float] | None = None  # the camera's, which wins over the photo's tags
    heading: float | None = None
    footprints: list[Footprint] | None = None  # those that the camera may see, if any were given
    walls: dict[int, Given] = field(default_factory=dict)  # what is said of one, by its number

    def __post_init__(self) -> None:
        check_metres("the width", self.width_m)
        check_metres("the height", self.height_m)
        check_metres("the storey height", self.storey_height_m)

    @property
    def has_size(self) -> bool:
        return bool(self.width_m or self.height_m or self.storey_height_m)

    def for_wall(self, number: int) -> Given:
        """What is said of a photo is said of wall 1, but for the height of a storey."""
        of_photo = self if number == 1 else Given(storey_height_m=self.storey_height_m)
        own = vars(self.walls.get(number, Given())).items()
        return replace(of_photo, **{key: said for key, said in own if said not in (None, "", {})})

    def scale(self, width: float, height: float, storey_height: float | None) -> Scale | None:
        """From the same lengths in the frontal view."""
        if self.width_m and self.height_m:
            return Scale(self.width_m / width, self.height_m / height, "width and height")
        for metres, length, source in (
            (self.width_m, width, "width"),
            (self.height_m, height, "height"),
            (self.storey_height_m, storey_height, "storey height"),
        ):
            if metres and length:
                return Scale(metres / length, metres / length, source)
        return None
