"""Finding, among a city's footprints, those that a camera may see."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely
from pyproj import Transformer

from facade.errors import FacadeError
from facade.files import plain_name
from facade.measure.site.footprint import Footprint
from facade.measure.site.frame import Frame, Position
from facade.measure.site.rays import cast
from facade.measure.site.tracing import traced
from facade.structures import Array
from facade.survey.footprints.geojson import LONGITUDE_LATITUDE, Shape, read_shapes

SIGHT = 120  # metres
LOOKOUTS = np.array([(0, 0), (5, 0), (-5, 0), (0, 5), (0, -5)])  # around a position, for its error
BEARINGS = np.arange(0, 360, 3)
BEHIND = 15  # metres: a building so far behind the nearest may be seen over it
MAX_SCALE_ERROR = 0.002  # of a projection whose units are taken for metres
KEPT_FOOTPRINTS = 4096  # once traced, since neighbouring photos see the same ones


class Footprints:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        self.shapes, self.crs = read_shapes(self.path)
        self.index = shapely.STRtree(shapely.box(*np.array([s.bounds for s in self.shapes]).T))
        self.to_map = Transformer.from_crs(LONGITUDE_LATITUDE, self.crs, always_xy=True)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for number, shape in enumerate(self.shapes):
            self.by_name[shape.name].append(number)
        self.spellings = {plain_name(name): name for name in self.by_name}
        self.footprint = lru_cache(KEPT_FOOTPRINTS)(self._footprint)

    def for_photo(self, position: Position | None, building: str) -> list[Footprint]:
        """Those in sight of a position, and the one that a person has named."""
        in_sight = self._in_sight(Frame(position)) if position else []
        named = (
            building if building in self.by_name else self.spellings.get(plain_name(building), "")
        )
        names = sorted({*in_sight, named})
        found = (self.footprint(name) for name in names if name in self.by_name)
        return [footprint for footprint in found if footprint.wings]

    def _in_sight(self, frame: Frame) -> list[str]:
        near = self._within(frame, (-SIGHT, -SIGHT, SIGHT, SIGHT))
        outlines = shapely.orient_polygons(self._in_metres(near, frame))
        rings, polygon = shapely.get_rings(outlines, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        is_edge = ring[:-1] == ring[1:]
        edges = np.stack([points[:-1], points[1:]], axis=1)[is_edge]
        places = LOOKOUTS.repeat(len(BEARINGS), axis=0)
        hits = cast(places, np.tile(BEARINGS, len(LOOKOUTS)), edges)
        seen = hits.side[hits.distance < hits.nearest[hits.ray] + BEHIND]
        return [self.shapes[near[each]].name for each in set(polygon[ring[1:][is_edge][seen]])]

    def _footprint(self, name: str) -> Footprint:
        own = self.by_name[name]
        x0, y0, x1, y1 = self.shapes[own[0]].bounds
        latitude, longitude = self._positions(np.array([[x0 + x1, y0 + y1]]) / 2)[0].tolist()
        frame = Frame((latitude, longitude))
        shape = _united(self._in_metres(own, frame))
        around = self._within(frame, shape.buffer(1).bounds) if shape.area else []
        neighbours = _united(self._in_metres([n for n in around if n not in own], frame))
        wings = traced(shape, neighbours)
        return Footprint(name, wings, frame.origin, self._metric_crs(frame))

    def _within(self, frame: Frame, bounds: tuple[float, ...]) -> list[int]:
        corners = self._on_map(frame.positions(shapely.get_coordinates(shapely.box(*bounds))))
        if not np.isfinite(corners).all():  # beyond the projection
            return []
        return sorted(self.index.query(shapely.multipoints(corners)).tolist())

    def _in_metres(self, numbers: list[int], frame: Frame) -> Array:
        polygons = np.array([self._polygon(self.shapes[number]) for number in numbers], object)
        return shapely.transform(polygons, lambda points: frame.metres(self._positions(points)))

    def _polygon(self, shape: Shape) -> shapely.Polygon:
        try:
            rings = [[point[:2] for point in ring] for ring in shape.rings if len(ring) >= 3]
            return shapely.polygons(rings[0], [*map(shapely.linearrings, rings[1:])] or None)
        except IndexError:
            return shapely.Polygon()
        except (TypeError, ValueError, shapely.GEOSException) as error:
            raise FacadeError(f"{self.path}: {shape.name} is not a valid polygon") from error

    def _on_map(self, positions: Array) -> Array:
        return np.column_stack(self.to_map.transform(positions[:, 1], positions[:, 0]))

    def _positions(self, points: Array) -> Array:
        x, y = points.T
        return np.column_stack(self.to_map.transform(x, y, direction="INVERSE")[::-1])

    def _metric_crs(self, frame: Frame) -> int:
        """The file's own, if its units are true metres here, or else the UTM zone."""
        origin, *ends = self._on_map(frame.positions(np.eye(3, 2, k=-1)))
        is_metric = np.allclose(np.linalg.norm(ends - origin, axis=1), 1, atol=MAX_SCALE_ERROR)
        latitude, longitude = frame.origin
        zone = int((longitude + 180) // 6) % 60 + 1
        return (is_metric and self.crs.to_epsg()) or (32600 if latitude >= 0 else 32700) + zone


def _united(polygons: Array) -> shapely.Geometry:
    return shapely.union_all(shapely.make_valid(polygons, method="structure", keep_collapsed=False))
