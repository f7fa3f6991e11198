import numpy as np
import pytest
import shapely
from drawn_buildings import COURTYARD, footprint


def sides(shape, neighbours=()):
    found = footprint(shape, neighbours).sides
    return sorted((round(s.azimuth) % 360, round(s.length), s.is_shared) for s in found)


@pytest.mark.parametrize("start", range(4))
@pytest.mark.parametrize("way", [1, -1])
def test_a_nearly_straight_run_is_one_side_wherever_the_ring_starts(start, way):
    ring = [(0, 0), (12, 0.1), (12, -0.1), (25, -0.6), (40, 0), (40, 10), (20, 10), (0, 10)]
    assert sides(shapely.Polygon(np.roll(ring[::way], start, axis=0))) == [
        (azimuth, length, False) for azimuth, length in ((0, 40), (90, 10), (180, 40), (270, 10))
    ]


def test_a_courtyards_sides_face_into_it():
    (side,) = (each for each in footprint(COURTYARD).sides if (each.ends[:, 1] == 6).all())
    assert (side.azimuth, side.length) == (0, 10)


@pytest.mark.parametrize("gap", [-0.1, 0, 0.2])
def test_a_side_is_shared_as_far_as_a_neighbour_touches_it(gap):
    found = sides(shapely.box(0, 0, 10, 20), [shapely.box(10 + gap, 0, 18, 12)])
    assert [side for side in found if side[0] == 90 or side[2]] == [(90, 8, False), (90, 12, True)]


def test_an_alley_or_a_copy_of_the_footprint_is_no_neighbour():
    own = shapely.box(0, 0, 10, 20)
    assert not any(is_shared for *_, is_shared in sides(own, [own, shapely.box(11, 0, 18, 20)]))
