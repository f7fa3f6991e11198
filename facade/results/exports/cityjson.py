"""A building as CityJSON 2.0: a LoD3 solid, whose openings are child surfaces of its walls."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pyproj import Transformer

from facade.files import write_text
from facade.measure.buildings.model import Model, ModelWall
from facade.measure.site.footprint import Footprint
from facade.structures import Array

Json = dict[str, Any]

SURFACES = {"window": "Window", "door": "Door", "shop": "Window"}
MILLIMETRE = 0.001


def write_cityjson(path: Path, model: Model) -> None:
    vertices = _Vertices(model.plan)
    solids = [_solid(model, wing, vertices) for wing in range(len(model.plan.wings))]
    attributes = {
        "storeysAboveGround": model.storeys,
        "measuredHeight": round(model.height, 3),
        "windowWallRatio": model.window_wall_ratio,
        "assumptions": "; ".join(model.assumptions),
        "check": model.check,
    }
    building: Json = {"type": "Building", "attributes": attributes}
    parts = {}
    if len(solids) == 1:
        building["geometry"] = solids
    else:  # a Building cannot be several solids
        for number, solid in enumerate(solids, start=1):
            part = {"type": "BuildingPart", "parents": [model.name], "geometry": [solid]}
            parts[f"{model.name}-{number}"] = part
        building["children"] = list(parts)
    crs = f"https://www.opengis.net/def/crs/EPSG/0/{model.plan.epsg}"
    city = {
        "type": "CityJSON",
        "version": "2.0",
        "transform": {"scale": [MILLIMETRE] * 3, "translate": vertices.origin.tolist()},
        "metadata": {"referenceSystem": crs} if model.plan.epsg else {},
        "CityObjects": {model.name: building} | parts,
        "vertices": list(vertices.indices),
    }
    write_text(path, json.dumps(city))


class _Vertices:
    """Each is listed once, in millimetres of the plan's reference system if it has one."""

    def __init__(self, plan: Footprint) -> None:
        self.indices: dict[tuple[int, ...], int] = {}
        self.origin, self.axes = np.zeros(3), np.eye(3)
        if plan.epsg:
            to_map = Transformer.from_crs("OGC:CRS84", plan.epsg, always_xy=True)
            latitudes, longitudes = np.transpose(plan.positions(np.eye(3, 2, k=-1)))
            origin, *ends = np.column_stack(to_map.transform(longitudes, latitudes))
            self.origin[:2], self.axes[:2, :2] = origin.round(3), ends - origin

    def ring(self, corners: Array) -> list[int]:
        rounded = np.rint(corners @ self.axes / MILLIMETRE).astype(int).tolist()
        return [self.indices.setdefault(tuple(each), len(self.indices)) for each in rounded]


def _solid(model: Model, wing: int, vertices: _Vertices) -> Json:
    rings = [np.array(ring)[:, :2] for ring in model.plan.wings[wing]]
    shell = [
        [vertices.ring(np.insert(ring, 2, 0, axis=1)[::-1]) for ring in rings],
        [vertices.ring(np.insert(ring, 2, model.height, axis=1)) for ring in rings],
    ]
    surfaces: list[Json] = [{"type": "GroundSurface"}, {"type": "RoofSurface"}]
    for wall in (wall for wall in model.walls if wall.edge.wing == wing):
        outer = vertices.ring(wall.corners((0, 0, wall.edge.length, model.height)))
        holes = [vertices.ring(wall.corners(each.box)) for row in wall.storeys for each in row]
        surfaces += _surfaces(wall, len(surfaces))
        shell += [[outer, *(hole[::-1] for hole in holes)], *([hole] for hole in holes)]
    semantics = {"surfaces": surfaces, "values": [list(range(len(shell)))]}
    return {"type": "Solid", "lod": "3", "boundaries": [shell], "semantics": semantics}


def _surfaces(wall: ModelWall, index: int) -> list[Json]:
    """The wall, which will have that index, and then its openings."""
    openings = [
        {"type": SURFACES[each.label], "parent": index, "class": each.label}
        | ({"basis": "assumed"} if each.is_assumed else {})
        for row in wall.storeys
        for each in row
    ]
    own = {
        "type": "WallSurface",
        "children": list(range(index + 1, index + 1 + len(openings))),
        "side": wall.number,
        "basis": wall.basis.value,
        "glazingRatio": round(wall.glazing_ratio, 4),
    }
    return [own, *openings]
