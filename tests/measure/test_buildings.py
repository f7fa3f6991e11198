import pytest

from facade.measure.buildings import building_figures
from facade.measure.figures import WallFigures


def wall(azimuth, ratio, area=None):
    counts = {"wall": 1, "windows": 1, "doors": 0, "shops": 0}
    return WallFigures(**counts, azimuth=azimuth, window_wall_ratio=ratio, wall_area_m2=area)


@pytest.mark.parametrize(
    ("azimuths", "side"),
    [
        ((315, 0, 44.9), "north"),
        ((45, 90, 134), "east"),
        ((135, 180, 224), "south"),
        ((225, 270, 314), "west"),
    ],
)
def test_each_azimuth_has_its_side(azimuths, side):
    figures = building_figures([wall(azimuth, 0.25) for azimuth in azimuths])
    assert figures.keys() == {side, "facades", "note"} and figures[side] == 0.25


def test_walls_on_one_side_are_weighted_by_area_or_else_equally():
    sized = [wall(0, 0.1, 300), wall(0, 0.5, 100)]
    figures = building_figures([*sized, wall(90, 0.1, 300), wall(90, 0.5), wall(None, 0.3)])
    assert (figures["north"], figures["north_wall_m2"], figures["east"]) == (0.2, 400, 0.3)
    assert "1 left out" in figures["note"] and "east: facades count equally" in figures["note"]
