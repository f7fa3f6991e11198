import pytest
import shapely
from drawn_buildings import footprint, wall
from pytest import approx

from facade.measure.buildings.building import Building
from facade.measure.buildings.rows import building_row, side_row

TERRACED = footprint(shapely.box(0, 0, 10, 20), [shapely.box(10, 0, 18, 20)])
SOUTH = next(n for n, side in enumerate(TERRACED.sides) if side.azimuth == 180)


def rows(*walls):
    building = Building("a", list(walls))
    return building_row(building), [side_row(building, side) for side in building.sides]


@pytest.mark.parametrize(
    ("azimuths", "point"),
    [((315, 44.9), "north"), ((45, 134), "east"), ((135, 224), "south"), ((225, 314), "west")],
)
def test_a_compass_point_merges_sides_that_keep_their_own_rows(azimuths, point):
    building, sides = rows(wall(0.1, azimuths[0], 30), wall(0.5, azimuths[1], 10))
    assert (building[point], building[f"{point}_wall_m2"]) == approx((0.2, 360))
    assert [side["azimuth"] for side in sides if side["basis"] == "measured"] == approx(azimuths)


def test_sides_without_a_size_count_equally():
    building, _ = rows(wall(0.1, 60), wall(0.5, 120), wall(0.3))
    assert (building["east"], building["east_wall_m2"], building["facades"]) == (0.3, None, 2)
    assert all(words in building["note"] for words in ("1 left out", "equally", "give a width"))


def test_photos_of_one_side_are_one_wall_and_parts_add_up():
    building, (side, *_) = rows(wall(0.2, 358, 10), wall(0.22, 2, 10))
    assert (building["north_wall_m2"], building["north"], side["azimuth"]) == approx((90, 0.21, 0))
    assert not building["check"]
    building, (side, *_) = rows(wall(0.1, 0, 30, part="left"), wall(0.5, 0, 10, part="right"))
    assert (building["north_wall_m2"], building["north"], side["width_m"]) == approx((360, 0.2, 40))
    assert not building["check"]


def test_corrected_walls_come_first_and_then_unflagged_ones():
    flagged, plain = wall(0.5, 0, 10, check="the view is too steep"), wall(0.3, 0, 10)
    building, _ = rows(flagged, plain)
    assert building["north"] == 0.3 and "disagree on the glazing ratio" in building["check"]
    building, _ = rows(flagged, plain, wall(0.1, 0, 10, source="labels"))
    assert (building["north"], building["check"]) == (0.1, "")
    building, (side, *_) = rows(flagged)
    assert building["check"] == "flagged walls count on side 1"
    assert side["check"] == "the view is too steep"


@pytest.mark.parametrize(
    ("other", "reason"), [(wall(0.2, 0, 10, storeys=4), "storeys"), (wall(0.2, 0, 14), "size")]
)
def test_photos_that_disagree_are_flagged(other, reason):
    assert reason in rows(wall(0.2, 0, 10), other)[1][0]["check"]


def test_unseen_sides_take_the_mean_and_shared_ones_have_no_glazing():
    building, sides = rows(wall(0.3, on=(TERRACED, SOUTH), hidden=0.5))
    assert {side["azimuth"]: (side["basis"], side["glazing_ratio"]) for side in sides} == {
        180: ("measured", 0.3),
        90: ("adiabatic", 0),
        0: ("assumed", 0.3),
        270: ("assumed", 0.3),
    }
    assert (building["seen"], building["storeys"], building["plan"]) == (0.125, 3, "footprint")


def test_stretches_of_a_side_add_up_unless_they_overlap():
    left, right = wall(0.1, on=(TERRACED, SOUTH, 0, 6)), wall(0.4, on=(TERRACED, SOUTH, 6, 9))
    side = rows(left, right, wall(0.1, on=(TERRACED, SOUTH, 0.2, 6.2)))[1][SOUTH]
    assert (side["glazing_ratio"], side["seen"], side["wall_area_m2"]) == approx((0.2, 0.9, 90))
    assert not side["check"]


def test_without_a_footprint_the_plan_is_a_square_or_a_rectangle():
    building, sides = rows(wall(0.2, 200, 12))
    assert [(s["azimuth"], s["width_m"]) for s in sides] == [
        approx((azimuth, 12)) for azimuth in (200, 110, 20, 290)
    ]
    assert building["plan"] == "assumed"
    _, sides = rows(wall(0.2, 200, 12), wall(0.1, 290, 7))
    assert [side["width_m"] for side in sides] == approx([12, 7, 12, 7])
    assert "rectangle" in rows(wall(0.2, 200, 12), wall(0.1, 240, 7))[0]["check"]
