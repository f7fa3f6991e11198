import numpy as np
import pytest
import shapely

from facade.measure.site.frame import towards
from facade.measure.site.rays import MIN_DISTANCE, PAIRS_AT_ONCE, cast, cross


def test_rays_meet_the_fronts_that_shapely_finds():
    random = np.random.default_rng(0)
    sides = random.uniform(-50, 50, (100, 1, 2)) + random.uniform(-5, 5, (100, 2, 2))
    count = 2 * PAIRS_AT_ONCE // len(sides) + 1
    places, bearings = random.uniform(-10, 10, (count, 2)), random.uniform(0, 360, count)
    rays = towards(bearings)
    lines = shapely.linestrings(places[:, None] + rays[:, None] * [[MIN_DISTANCE], [200]])
    ray, side = shapely.STRtree(shapely.linestrings(sides)).query(lines, "intersects")
    is_front = cross(rays[ray], sides[side, 1] - sides[side, 0]) < 0

    hits = cast(places, bearings, sides)
    assert set(zip(hits.ray, hits.side, strict=True)) == set(
        zip(ray[is_front], side[is_front], strict=True)
    )
    met = shapely.points(places[hits.ray] + rays[hits.ray] * hits.distance[:, None])
    assert shapely.distance(met, shapely.linestrings(sides[hits.side])) == pytest.approx(
        0, abs=1e-6
    )


def test_in_an_empty_street_a_ray_meets_nothing():
    assert cast(np.zeros((1, 2)), np.zeros(1), np.empty((0, 2, 2))).nearest.tolist() == [np.inf]
