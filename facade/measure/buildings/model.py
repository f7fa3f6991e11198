"""The one model of a building, from which every export is written: a prism with openings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facade.measure.buildings.apertures import Aperture, Box
from facade.measure.buildings.building import Basis, Building, BuildingSide
from facade.measure.buildings.glazing import laid_out
from facade.measure.buildings.parts import PhotoWall
from facade.measure.buildings.rows import building_check
from facade.measure.site.footprint import Footprint, Side
from facade.measure.site.frame import Position
from facade.structures import Array, box_corners

USUAL_STOREY, LOWEST_STOREY = 3.0, 1.5  # metres


@dataclass(frozen=True, eq=False)
class ModelWall:
    number: int  # its side in sides.csv
    edge: Side
    basis: Basis
    glazing_ratio: float
    storeys: list[list[Aperture]]

    def corners(self, box: Box) -> Array:
        """(4, 3) east, north and up: anticlockwise from outside, from the bottom left."""
        along, up = box_corners(np.array(box)).T
        return np.column_stack([self.edge.at(along), up])


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    plan: Footprint
    height: float
    storeys: int
    walls: list[ModelWall]
    window_wall_ratio: float | None
    position: Position | None  # of the building, or else of a camera that saw it
    assumptions: list[str]
    check: str


def model_of(building: Building) -> Model | None:
    """None for a building that has no size."""
    plan, height = building.plan, building.height
    if not (plan and height):
        return None
    storeys = building.storeys or round(height / USUAL_STOREY)
    storeys = max(min(storeys, int(height / LOWEST_STOREY)), 1)
    walls = []
    for side, edge in zip(building.sides, plan.sides, strict=True):
        ratio = building.side_ratio(side, "glazing_ratio") or 0
        seen = list(_seen_openings(side, edge.length, height))
        openings = laid_out(seen, edge.length, height, storeys, ratio)
        walls.append(ModelWall(side.number, edge, side.basis, ratio, openings))
    return Model(
        name=building.name,
        plan=plan,
        height=height,
        storeys=storeys,
        walls=walls,
        window_wall_ratio=building.ratio("window_wall_ratio"),
        position=plan.origin or next((wall.camera for wall in building.used if wall.camera), None),
        assumptions=list(_assumptions(building, storeys)),
        check=building_check(building),
    )


def _seen_openings(side: BuildingSide, length: float, height: float) -> Iterator[Aperture]:
    for part, start, end in side.measured.places(length) if side.measured else ():
        yield from _stretched(part.lead, start, end, height)


def _stretched(wall: PhotoWall, start: float, end: float, height: float) -> Iterator[Aperture]:
    """A wall's openings on its stretch of a side: the doors, and then the surest first."""
    if not (wall.figures.width_m and wall.mean_height):
        return
    across = (end - start) / wall.figures.width_m
    up = height / wall.mean_height if wall.has_full_height else 1
    hangs_from_top = "bottom" in wall.figures.cut_off and "top" not in wall.figures.cut_off
    origin = np.array([start, height - wall.mean_height if hangs_from_top else 0])
    for each in sorted(wall.openings, key=lambda each: (each.label != "door", -each.score)):
        corner, size = np.array([[each.left_m, each.bottom_m], [each.width_m, each.height_m]])
        left, bottom, right, top = (origin + np.array([corner, corner + size]) * (across, up)).flat
        yield Aperture(each.label, (left, bottom, right, top))


def _assumptions(building: Building, storeys: int) -> Iterator[str]:
    if not building.footprint:
        yield "the plan is assumed"
    if all(building.azimuth(side) is None for side in building.sides):
        yield "side 1 is assumed to face south"
    if storeys != building.storeys:
        yield "the storeys are assumed"
    if unseen := [str(side.number) for side in building.sides if side.basis is Basis.ASSUMED]:
        yield f"the glazing is assumed on the unseen sides: {' '.join(unseen)}"
