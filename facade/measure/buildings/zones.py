"""A model as closed zones, one for each storey of each wing, as energy programs want it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
import shapely

from facade.measure.buildings.apertures import Aperture
from facade.measure.buildings.building import Basis
from facade.measure.buildings.model import Model, ModelWall
from facade.measure.outline import corners_of
from facade.measure.site.frame import bearing, turn
from facade.structures import Array

MIN_CORNER = 1  # degrees; EnergyPlus drops a straighter corner, or takes it for a hollow one


class Kind(Enum):
    OUTER_WALL = auto()
    SHARED_WALL = auto()
    GROUND = auto()
    FLOOR = auto()
    CEILING = auto()
    ROOF = auto()


@dataclass(frozen=True, eq=False)
class Hole:
    name: str
    corners: Array
    is_glazed: bool


@dataclass(frozen=True, eq=False)
class Face:
    """Names say what is assumed, and hold only letters, digits and underscores."""

    name: str
    kind: Kind
    corners: Array  # (n, 3) anticlockwise from outside the zone
    holes: list[Hole] = field(default_factory=list)
    twin: tuple[str, str] | None = None  # the face on its other side, and that one's zone


@dataclass(frozen=True, eq=False)
class Zone:
    name: str
    storey: int  # from 1
    floor_area: float
    height: float
    faces: list[Face]


def zones_of(model: Model) -> Iterator[Zone]:
    height = model.height / model.storeys
    for wing, polygon in enumerate(model.plan.polygons):
        prefix = f"wing_{wing + 1}_" if len(model.plan.wings) > 1 else ""
        names = [f"{prefix}storey_{storey + 1}" for storey in range(model.storeys)]
        pieces = _convex_pieces(polygon)
        walls = [wall for wall in model.walls if wall.edge.wing == wing]
        for storey, name in enumerate(names):
            faces = [_wall(name, wall, storey, height) for wall in walls]
            for number, piece in enumerate(pieces, start=1):
                faces += _slabs(names, storey, height, number, piece)
            yield Zone(name, storey + 1, polygon.area, height, faces)


def _wall(zone: str, wall: ModelWall, storey: int, height: float) -> Face:
    name = f"{zone}_side_{wall.number}"

    def hole(number: int, each: Aperture) -> Hole:
        own = f"{name}_{each.label}_{number + 1}{'_assumed' * each.is_assumed}"
        return Hole(own, wall.corners(each.box), each.is_glazed)

    return Face(
        f"{name}_{wall.basis}",
        Kind.SHARED_WALL if wall.basis is Basis.SHARED else Kind.OUTER_WALL,
        wall.corners((0, storey * height, wall.edge.length, (storey + 1) * height)),
        [hole(number, each) for number, each in enumerate(wall.storeys[storey])],
    )


def _slabs(zones: list[str], storey: int, height: float, number: int, piece: Array) -> list[Face]:
    zone = zones[storey]
    bottom, top = (np.insert(piece, 2, n * height, axis=1) for n in (storey, storey + 1))
    floor = Face(f"{zone}_floor_{number}", Kind.GROUND, bottom[::-1])
    ceiling = Face(f"{zone}_roof_{number}", Kind.ROOF, top)
    if storey > 0:
        twin = f"{zones[storey - 1]}_ceiling_{number}", zones[storey - 1]
        floor = Face(floor.name, Kind.FLOOR, floor.corners, twin=twin)
    if storey + 1 < len(zones):
        twin = f"{zones[storey + 1]}_floor_{number}", zones[storey + 1]
        ceiling = Face(f"{zone}_ceiling_{number}", Kind.CEILING, top, twin=twin)
    return [floor, ceiling]


def _convex_pieces(polygon: shapely.Polygon) -> list[Array]:
    """Anticlockwise. EnergyPlus takes no hole, and casts no shadow from a hollow shape."""
    pieces: list[shapely.Polygon] = []
    for piece in shapely.get_parts(shapely.constrained_delaunay_triangles(polygon)):
        for other in [other for other in pieces if (other & piece).length]:
            if _is_convex(both := shapely.orient_polygons(other | piece)):
                pieces.remove(other)
                piece = both
        pieces.append(shapely.orient_polygons(piece))
    return [corners_of(piece) for piece in pieces]


def _is_convex(polygon: shapely.Polygon) -> bool:
    bearings = bearing(np.diff(shapely.get_coordinates(polygon), axis=0))
    return bool((turn(np.roll(bearings, 1) - bearings) > MIN_CORNER).all())
