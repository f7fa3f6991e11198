"""A building as a Honeybee model, for Ladybug Tools."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from facade.files import write_text
from facade.measure.buildings.model import Model
from facade.measure.buildings.zones import Face, Hole, Kind, Zone, zones_of
from facade.structures import Array

Json = dict[str, Any]

TOLERANCE = 0.001  # metres
FACES = {  # type, and boundary condition
    Kind.OUTER_WALL: ("Wall", "Outdoors"),
    Kind.SHARED_WALL: ("Wall", "Adiabatic"),
    Kind.GROUND: ("Floor", "Ground"),
    Kind.FLOOR: ("Floor", "Surface"),
    Kind.CEILING: ("RoofCeiling", "Surface"),
    Kind.ROOF: ("RoofCeiling", "Outdoors"),
}


def write_hbjson(path: Path, model: Model) -> None:
    prefix = _identifier(model.name)
    content = {
        "type": "Model",
        "identifier": prefix,
        "display_name": model.name,
        "units": "Meters",
        "tolerance": TOLERANCE,
        "angle_tolerance": 1.0,
        "properties": {"type": "ModelProperties"},
        "rooms": [_room(zone, prefix) for zone in zones_of(model)],
        "user_data": {
            "origin": model.plan.origin,
            "assumptions": model.assumptions,
            "check": model.check,
        },
    }
    write_text(path, json.dumps(content))


def _identifier(name: str) -> str:
    """Each building's differ, so that several can be merged into one model."""
    plain = re.sub(r"[^.A-Za-z0-9_-]", "_", name)[:32]
    return plain if plain == name else f"{plain}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _named(kind: str, name: str, prefix: str) -> Json:
    return {
        "type": kind,
        "identifier": f"{prefix}_{name}",
        "display_name": name,
        "properties": {"type": f"{kind}PropertiesAbridged"},
    }


def _room(zone: Zone, prefix: str) -> Json:
    faces = [_face(face, prefix) for face in zone.faces]
    return _named("Room", zone.name, prefix) | {"story": str(zone.storey), "faces": faces}


def _face(face: Face, prefix: str) -> Json:
    kind, outside = FACES[face.kind]
    boundary: Json = {"type": outside}
    if face.twin:
        boundary["boundary_condition_objects"] = [f"{prefix}_{name}" for name in face.twin]
    return _named("Face", face.name, prefix) | {
        "face_type": kind,
        "geometry": _geometry(face.corners),
        "boundary_condition": boundary,
        "apertures": [_hole("Aperture", hole, prefix) for hole in face.holes if hole.is_glazed],
        "doors": [_hole("Door", hole, prefix) for hole in face.holes if not hole.is_glazed],
    }


def _hole(kind: str, hole: Hole, prefix: str) -> Json:
    placed = {"geometry": _geometry(hole.corners), "boundary_condition": {"type": "Outdoors"}}
    return _named(kind, hole.name, prefix) | placed


def _geometry(corners: Array) -> Json:
    return {"type": "Face3D", "boundary": corners.round(6).tolist()}
