from dataclasses import replace

import numpy as np
import pytest
from drawn_streets import StreetShot, house, random_street, save_footprints

from facade.measure.given import Given
from facade.measure.site.frame import Frame, turn
from facade.measure.walls import measure
from facade.survey.footprints import Footprints

LONE = [house("a", -6, 16, 6, 26)]
TERRACE = [house(str(n), 6 * n - 3, 10, 6 * n + 3, 20, storeys=2) for n in range(-4, 5)]


@pytest.fixture
def measured(tmp_path):
    def walls(shot, given=None, mapped=None, **camera):
        given, scene = given or Given(), shot.scene()
        scene = replace(scene, camera=replace(scene.camera, **camera))
        footprints = Footprints(save_footprints(tmp_path / "f.json", mapped or shot.houses))
        near = footprints.for_photo(scene.camera.position, given.building)
        return [wall.figures for wall in measure(scene, replace(given, footprints=near)).walls]

    return walls


def assert_is(wall, side):
    assert wall.building == side.house.name
    assert abs(turn(wall.azimuth - side.azimuth)) < 3
    assert wall.width_m == pytest.approx(side.width, abs=0.5)
    assert wall.height_m == pytest.approx(side.house.height, rel=0.1)
    assert wall.window_wall_ratio == pytest.approx(side.ratio, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_each_wall_of_a_street_gets_its_side(measured, seed):
    shot = random_street(np.random.default_rng(seed), is_terraced=seed % 2)
    walls = measured(shot)
    assert walls[0].building
    for wall, (side, _) in zip(walls, shot.walls, strict=True):
        assert wall.building == side.house.name or (wall.check and not wall.building)
        if wall.size_from == "footprint":
            assert_is(wall, side)


@pytest.mark.parametrize(
    ("error", "eye"), [((5, 0, 15), 1.6), ((-3, 4, -15), 8), ((0, -5, 0), 0.5)]
)
def test_neither_a_phones_error_nor_its_height_changes_the_figures(measured, error, eye):
    shot = StreetShot(LONE, (-14, 0), 35, error=error, eye=eye)
    for wall, (side, _) in zip(measured(shot), shot.walls, strict=True):
        assert_is(wall, side)
        assert (wall.size_from, "match" in wall.check) == ("footprint", False)


def test_a_building_behind_another_is_not_the_one_seen(measured):
    (wall,) = measured(StreetShot([house("back", -12, 32, 12, 40, storeys=1), *LONE]), mapped=None)
    assert wall.building == "a"


@pytest.mark.parametrize(
    ("houses", "width"),
    [
        ([house("a", -4, 15, 40, 25)], 4 + 15 * 320 / 444.5),
        ([house("a", -8, 20, 8, 30), house("b", 1, 10, 6, 12, storeys=1)], 8 + 20 / 12),
    ],
    ids=["cut off", "behind another"],
)
def test_part_of_a_side_does_not_get_its_whole_length(measured, houses, width):
    (wall,) = (each for each in measured(StreetShot(houses, pitch=0)) if each.building == "a")
    assert (wall.width_m, wall.size_from) == (pytest.approx(width, rel=0.07), "position")


def test_an_outline_that_takes_in_a_neighbour_is_flagged(measured):
    shot = StreetShot([house("ab", -9, 16, 9, 26)])
    (wall,) = measured(shot, mapped=[house("a", -9, 16, 1, 26), house("b", 1, 16, 9, 26)])
    assert wall.check


def test_a_camera_between_two_like_houses_is_flagged_and_a_person_settles_it(measured):
    shot = StreetShot(TERRACE[4:5], error=(3, 0, 0))
    (wall,) = measured(shot, mapped=TERRACE)
    assert (wall.building, wall.width_m) == ("", None)
    assert "doubtful" in wall.check and "0 facing 180" in wall.check and "1 facing" in wall.check
    (wall,) = measured(shot, Given(building="0"), mapped=TERRACE)
    assert_is(wall, shot.walls[0][0])
    assert not wall.check


def test_without_a_heading_only_a_plain_case_is_matched(measured):
    shot = StreetShot(LONE)
    assert_is(measured(shot, heading=None)[0], shot.walls[0][0])
    (wall,) = measured(shot, mapped=[*LONE, house("b", -6, -26, 6, -16)], heading=None)
    assert (wall.building, wall.azimuth) == ("", None) and "without a heading" in wall.check


def test_a_building_and_an_azimuth_need_no_position(measured):
    shot = StreetShot(LONE)
    (wall,) = measured(shot, Given(building="A", azimuth=180), position=None, heading=None)
    assert_is(wall, shot.walls[0][0])


def test_what_a_person_says_wins(measured):
    (wall,) = measured(StreetShot(LONE), Given(width_m=11, azimuth=175))
    assert (wall.building, wall.azimuth, wall.size_from) == ("a", 175, "width")
    assert wall.width_m == pytest.approx(11)


@pytest.mark.parametrize(
    ("camera", "reason"),
    [
        ({"position": None}, "no position"),
        ({"position": (4.9, 52.4)}, "no footprint is in sight"),
        ({"heading": 180}, "fits none"),
    ],
)
def test_a_wall_on_no_footprint_says_why(measured, camera, reason):
    (wall,) = measured(StreetShot(LONE), **camera)
    assert (wall.building, wall.width_m) == ("", None) and reason in wall.check


def test_without_footprints_the_camera_places_a_wall_that_has_a_size():
    (wall,) = measure(StreetShot(LONE, (4, 0), -10).scene(), Given(width_m=12)).walls
    assert wall.figures.azimuth == pytest.approx(180, abs=1)
    ends = Frame((52.4, 4.9)).metres(wall.match.line)
    assert ends == pytest.approx(np.array([[-6, 16], [6, 16]]), abs=0.3)
