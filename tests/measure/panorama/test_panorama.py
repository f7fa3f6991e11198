import cv2
import numpy as np
import pytest
from drawn_streets import BRICKS, StreetShot, house, save_footprints
from drawn_walls import Shot
from hypothesis import given
from hypothesis import strategies as st

from facade.classes import connected_masks
from facade.measure.camera import Camera
from facade.measure.panorama.aiming import first_views
from facade.measure.panorama.recognition import is_equirectangular
from facade.measure.panorama.search import search
from facade.measure.panorama.view import View
from facade.measure.scene import predicted_scene
from facade.measure.walls import measure
from facade.structures import Instances, Prediction, Size, Wall
from facade.survey.footprints import Footprints

HOUSES = [house("north", -6, 14, 6, 24), house("south", -15, -19, 12, -9, storeys=2)]
SHOT = StreetShot(HOUSES, heading=10, lens_mm=None)


@given(st.floats(-180, 180), st.floats(-80, 80), st.floats(0, 1), st.floats(0, 1))
def test_a_views_points_come_back_from_the_panorama(yaw, pitch, across, down):
    view = View.towards(Camera.all_round(Size(500, 1000)), yaw, pitch, np.array([1.5, 0.7]))
    points = np.array([(0.5, 0.5), (across, down)]) * view.size[::-1]
    centre, _ = there = view.to_panorama(points)
    assert view.from_panorama(there) == pytest.approx(points, abs=1e-6)
    assert centre[1] == pytest.approx(250 - pitch / 0.36)


def test_a_panorama_is_known_by_its_bent_edges():
    assert is_equirectangular(SHOT.image)
    assert is_equirectangular(StreetShot([house("far", -5, 30, 5, 40)], lens_mm=None).image)
    assert not is_equirectangular(StreetShot(HOUSES).image[40:360])
    assert not is_equirectangular(np.zeros((200, 400, 3), np.uint8))
    for yaw in (0, 30):  # its ends meet, as both are sky
        assert not is_equirectangular(Shot(yaw=yaw, size=Size(400, 800)).image)


def look(view):
    """A rule that finds drawn walls. All that is in the west is hidden."""
    pixels = view.cut(SHOT.image)
    windows = [mask for mask in connected_masks(pixels.max(2) < 120) if mask.area > 20]
    brick = (np.abs(pixels[..., None, :] - np.array(BRICKS, np.int16)).max(3) < 45).any(2)
    rims, _ = cv2.findContours(brick.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hulls = [cv2.approxPolyDP(cv2.convexHull(rim), 4, closed=True)[:, 0] + 0.5 for rim in rims]
    walls = [Wall(hull, 0.95) for hull in hulls if len(hull) > 2]
    found = Instances.from_masks(windows, ["window"] * len(windows))
    hidden = view.cut((np.indices((40, 80))[1] < 40).view(np.uint8)).view(bool)
    return predicted_scene(Prediction(found, None, walls, hidden), pixels, camera=view.camera)


@pytest.mark.parametrize("has_footprints", [False, True])
def test_each_wall_is_found_once_though_it_is_wide_or_across_the_seam(has_footprints):
    footprints = Footprints(save_footprints("f.json", HOUSES)).for_photo(SHOT.camera.position, "")
    views = first_views(SHOT.camera, footprints if has_footprints else None)
    assert len(views) == (2 if has_footprints else 8)
    walls = measure(search(look, views)).walls
    for wall, (side, _) in zip(walls, SHOT.walls, strict=True):
        assert (wall.figures.windows, wall.figures.cut_off) == (len(side.windows), "")
        assert (wall.figures.azimuth + 1) % 360 - 1 == pytest.approx(side.azimuth, abs=1)
        assert wall.figures.window_wall_ratio == pytest.approx(side.ratio, abs=0.025)
    assert [len(wall.shape.pieces) for wall in walls] == [2, 1]
    assert walls[1].figures.hidden == pytest.approx(
        (6 + 14 * np.tan(np.radians(10))) / 12, abs=0.03
    )
