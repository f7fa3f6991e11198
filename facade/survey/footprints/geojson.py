"""Reading a GeoJSON file of footprints. Shapes stay plain lists until a camera comes near them."""

import json
import logging
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyproj import CRS
from pyproj.exceptions import CRSError

from facade.errors import FacadeError

log = logging.getLogger(__name__)

Json = dict[str, Any]

MAX_MEGABYTES = 500
ID_PROPERTIES = (
    *("id", "building_id", "buildingid", "bldg_id", "identificatie", "gml_id", "osm_id", "@id"),
    *("osm_way_id", "full_id", "egid", "bin", "toid", "uuid", "fid", "objectid", "ref", "name"),
)
LONGITUDE_LATITUDE = CRS("OGC:CRS84")


@dataclass(frozen=True, slots=True)
class Shape:
    """One polygon of a building."""

    name: str
    rings: list[list[list[float]]]
    bounds: tuple[float, float, float, float]


def read_shapes(path: Path) -> tuple[list[Shape], CRS]:
    content = _content(path)
    features = content.get("features", [content])
    shapes: list[Shape] = []
    names: Counter[str] = Counter()
    without = 0
    for number, feature in enumerate(features, start=1):
        try:
            name = _name(feature) or f"footprint {number}"
            names[name] += 1
            name += f" (feature {number})" * (names[name] > 1)
            polygons = _polygons(feature.get("geometry", feature))
            own = [Shape(name, rings, _bounds(rings[0])) for rings in polygons if rings]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise FacadeError(f"{path}: feature {number} is not valid GeoJSON") from error
        shapes += own
        without += not own
    if not shapes:
        raise FacadeError(f"{path} holds no polygons")
    if without:
        log.warning("%s: features that are not polygons are left out: %d", path, without)
    return shapes, _crs(path, content, shapes)


def _content(path: Path) -> Json:
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise FacadeError(f"{path} is over the limit of {MAX_MEGABYTES} MB; clip it to your area")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FacadeError(f"{path} is not GeoJSON in UTF-8 ({error})") from error
    if not isinstance(content, dict) or not isinstance(content.get("features", []), list):
        raise FacadeError(f"{path} is JSON, but not a GeoJSON FeatureCollection")
    return content


def _name(feature: Json) -> str:
    if name := _text(feature.get("id")):
        return name
    properties = {key.lower(): value for key, value in (feature.get("properties") or {}).items()}
    names = (_text(properties[key]) for key in ID_PROPERTIES if key in properties)
    return next(filter(None, names), "")


def _text(value: object) -> str:
    if isinstance(value, float):  # a shapefile holds 101 as 101.0
        return str(value).removesuffix(".0")
    text = "" if value is None else " ".join(str(value).split())
    return text.encode(errors="replace").decode()  # JSON may escape half a character


def _polygons(geometry: Json | None) -> Iterator[list[Any]]:
    match geometry:
        case {"type": "Polygon", "coordinates": rings}:
            yield rings
        case {"type": "MultiPolygon", "coordinates": polygons}:
            yield from polygons
        case {"type": "GeometryCollection", "geometries": members}:
            for member in members:
                yield from _polygons(member)


def _bounds(ring: list[list[float]]) -> tuple[float, float, float, float]:
    x, y, *_ = zip(*ring, strict=False)
    if not math.isfinite(sum(x) + sum(y)):
        raise ValueError("a coordinate is not a number")
    return min(x), min(y), max(x), max(y)


def _crs(path: Path, content: Json, shapes: list[Shape]) -> CRS:
    match content.get("crs"):
        case None:
            crs = LONGITUDE_LATITUDE
        case {"properties": {"name": name} | {"code": name}} | name:
            try:
                crs = CRS.from_user_input(name).to_2d()
            except CRSError as error:
                raise FacadeError(f"{path} names a CRS that is not known: {name}") from error
    if not (crs.is_projected or crs.is_geographic):
        raise FacadeError(f"{path} names a CRS that is not a map's: {crs.name}")
    if crs.is_geographic and any(abs(s.bounds[0]) > 360 or abs(s.bounds[1]) > 90 for s in shapes):
        raise FacadeError(
            f"{path} has coordinates that are not longitude and latitude; "
            "name its CRS in the file, or save it in WGS 84"
        )
    return crs
