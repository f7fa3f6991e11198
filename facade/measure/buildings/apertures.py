"""A model's openings. A box is left, bottom, right and top, in metres on its wall."""

from typing import NamedTuple

Box = tuple[float, float, float, float]

GAP = 0.004  # metres of wall around an opening
MIN_SIDE = 0.05


class Aperture(NamedTuple):
    label: str  # window, shop or door
    box: Box
    is_assumed: bool = False

    @property
    def is_glazed(self) -> bool:
        return self.label != "door"


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def is_large_enough(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= MIN_SIDE


def glazed_area(rows: list[list[Aperture]]) -> float:
    return sum(area(each.box) for row in rows for each in row if each.is_glazed)
