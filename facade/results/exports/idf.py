"""A building as an EnergyPlus input file that simulates as it is."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from facade.files import write_text
from facade.measure.buildings.model import Model
from facade.measure.buildings.zones import Face, Kind, Zone, zones_of
from facade.structures import Array

NOWHERE = 50.0, 0.0  # the site of a building that has no position
MAX_NAME = 90  # bytes
SURFACES = {  # type, construction and what lies outside
    Kind.OUTER_WALL: ("Wall", "Wall", "Outdoors"),
    Kind.SHARED_WALL: ("Wall", "Wall", "Adiabatic"),
    Kind.GROUND: ("Floor", "Ground floor", "Ground"),
    Kind.FLOOR: ("Floor", "Slab", "Surface"),
    Kind.CEILING: ("Ceiling", "Slab", "Surface"),
    Kind.ROOF: ("Roof", "Roof", "Outdoors"),
}


def write_idf(path: Path, model: Model) -> None:
    remarks = [*model.assumptions, *([f"check: {model.check}"] if model.check else [])]
    zones = list(zones_of(model))
    objects = [
        "".join(f"! {_text(remark)}\n" for remark in remarks),
        files(__package__).joinpath("defaults.idf").read_text(encoding="utf-8"),
        *_site(model),
        _object("ZoneList", "All zones", *(zone.name for zone in zones)),
        *(each for zone in zones for each in _zone(zone)),
    ]
    write_text(path, "\n".join(objects))


def _site(model: Model) -> Iterator[str]:
    name = _text(model.name).encode()[:MAX_NAME].decode(errors="ignore").strip() or "Building"
    latitude, longitude = model.position or NOWHERE
    site = "Site" if model.position else "Assumed site"
    summer, winter = (7, 1) if latitude >= 0 else (1, 7)
    yield _object("Building", name, 0, "City", "", "", "FullExterior", 100)
    yield _object("Site:Location", site, latitude, longitude, round(longitude / 15), 0)
    yield _design_day("Winter", winter, dry_bulb=-10, swing=0, wet_bulb=-10, clearness=0)
    yield _design_day("Summer", summer, dry_bulb=30, swing=10, wet_bulb=20, clearness=1)


def _design_day(
    season: str, month: int, dry_bulb: float, swing: float, wet_bulb: float, clearness: float
) -> str:
    return _object(
        "SizingPeriod:DesignDay",
        *(f"Assumed {season.lower()} day", month, 21, f"{season}DesignDay"),
        *(dry_bulb, swing, "", "", "WetBulb", wet_bulb, "", "", "", ""),
        *(101325, 4, 270, "No", "No", "No", "ASHRAEClearSky", "", "", "", "", clearness),
    )


def _zone(zone: Zone) -> Iterator[str]:
    name, volume = zone.name, zone.floor_area * zone.height
    loads, equipment, supply = f"{name}_loads", f"{name}_equipment", f"{name}_supply"
    system = "ZoneHVAC:IdealLoadsAirSystem"
    yield _object("Zone", name, 0, 0, 0, 0, 1, 1, zone.height, volume, zone.floor_area)
    yield _object(system, loads, "", supply)
    yield _object("ZoneHVAC:EquipmentList", equipment, "SequentialLoad", system, loads, 1, 1)
    nodes = supply, "", f"{name}_air", f"{name}_return"
    yield _object("ZoneHVAC:EquipmentConnections", name, equipment, *nodes)
    for face in zone.faces:
        yield from _face(face, name)


def _face(face: Face, zone: str) -> Iterator[str]:
    kind, construction, outside = SURFACES[face.kind]
    exposure = ("SunExposed", "WindExposed") if outside == "Outdoors" else ("NoSun", "NoWind")
    yield _object(
        "BuildingSurface:Detailed",
        *(face.name, kind, construction, zone, "", outside, face.twin[0] if face.twin else ""),
        *(*exposure, "", *_vertices(face.corners)),
    )
    for hole in face.holes:
        kind = "Window" if hole.is_glazed else "Door"
        fields = hole.name, kind, kind, face.name, "", "", "", 1
        yield _object("FenestrationSurface:Detailed", *fields, *_vertices(hole.corners))


def _vertices(corners: Array) -> list[str]:
    points = (f"\n  {east:.4f}, {north:.4f}, {up:.4f}" for east, north, up in corners.tolist())
    return [str(len(corners)), *points]


def _object(kind: str, *fields: object) -> str:
    cells = (f"{field:.6f}" if isinstance(field, float) else str(field) for field in fields)
    return f"{kind},\n  {', '.join(cells)};\n".replace(", \n", ",\n")


def _text(text: str) -> str:
    """Without the marks that end a field, an object or a line, or that start a comment."""
    return re.sub(r"[,;!\s\x00-\x1f]+", " ", text).strip()
