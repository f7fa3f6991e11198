"""Buildings made straight from figures, with no photo."""

import shapely

from facade.measure.buildings.building import Building
from facade.measure.buildings.model import model_of
from facade.measure.buildings.parts import PhotoWall
from facade.measure.figures import Opening, WallFigures
from facade.measure.site.footprint import Footprint
from facade.measure.site.match import Match
from facade.measure.site.tracing import traced

L_SHAPE = shapely.Polygon([(0, 0), (20, 0), (20, 8), (9, 8), (9, 17), (0, 17)])
COURTYARD = shapely.box(0, 0, 24, 20) - shapely.box(7, 6, 17, 14)


def footprint(shape, neighbours=(), name="a"):
    wings = traced(shape, shapely.union_all(neighbours))
    return Footprint(name, wings, (52.4, 4.9), 32631)


def opening(left, bottom, width, height, label="window"):
    return Opening(label, 1, 0, 0, 1, 1, True, None, None, left, bottom, width, height, wall=1)


def wall(ratio, azimuth=None, width=None, height=9, part="", openings=(), on=None, **figures):
    """`on` is a footprint, the index of a side and, for a part of that side, a stretch."""
    plan, match = None, Match()
    if on:
        plan, side, *stretch = on
        start, end = stretch or (0, plan.sides[side].length)
        azimuth, width = plan.sides[side].azimuth, end - start
        match = Match(plan.name, side, azimuth, (start, end), not stretch)
    sizes = {"width_m": width, "height_m": height, "wall_area_m2": width * height} if width else {}
    known = {"wall": 1, "storeys": 3, "windows": len(openings), "doors": 0, "shops": 0}
    ratios = {"window_wall_ratio": ratio, "glazing_ratio": ratio}
    row = WallFigures(**known | ratios | sizes | figures, azimuth=azimuth)
    return PhotoWall("a.jpg", row, match, plan, part, list(openings), {}, None)


def model(*walls, name="a"):
    return model_of(Building(name, list(walls)))
