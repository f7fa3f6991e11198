import numpy as np
import pytest
from helpers import grid, wall
from hypothesis import given, settings
from hypothesis import strategies as st

from facade.data.synthetic import camera_turn
from facade.errors import FacadeError
from facade.measure.cityjson import cityjson
from facade.measure.survey import survey
from facade.structures import box_corners, project

SIZE = (400, 600)
WINDOWS = grid(4, 6, step=(100, 100), window=(40, 60), origin=(30, 20))
RATIO = 24 * 40 * 60 / (400 * 600)


def measured(sample, *metres):
    return survey(sample.image, sample.instances, sample.class_map, *metres)


def test_a_frontal_wall_in_metres():
    result = measured(wall(WINDOWS, SIZE, ["window"] * 23 + ["door"]), 30)
    measures, first = result.measures, result.openings[0]
    assert (
        measures.windows,
        measures.doors,
        measures.rows,
        measures.columns,
        measures.storeys,
    ) == (23, 1, 4, 6, 4)
    assert (measures.window_wall_ratio, measures.door_wall_ratio) == pytest.approx(
        (0.23, 0.01), abs=1e-4
    )
    assert measures.shop_wall_ratio is None
    sizes = measures.height_m, measures.facade_area_m2, measures.window_area_m2
    assert sizes == pytest.approx((20, 600, 138), rel=0.01)
    assert (first.row, first.column) == (4, 1)
    placed = first.left_m, first.bottom_m, first.width_m, first.height_m, first.area_m2
    assert placed == pytest.approx((1.5, 16, 2, 3, 6), abs=0.08)


@settings(max_examples=15)
@given(st.integers(-40, 40), st.integers(-25, 25))
def test_perspective_is_taken_out(yaw, pitch):
    frontal = wall(WINDOWS, SIZE)
    turn, size = camera_turn(frontal.size, yaw, pitch)
    result = measured(frontal.warped(turn, size), 30, 20)
    corners = project(result.perspective.to_frontal @ turn, box_corners(np.array(WINDOWS, float)))
    edges = np.abs(corners - np.roll(corners, 1, axis=1))
    assert np.degrees(np.median(np.arctan2(edges.min(2), edges.max(2)))) < 0.5
    assert (result.measures.rows, result.measures.columns) == (4, 6)
    assert result.measures.window_wall_ratio == pytest.approx(RATIO, abs=0.005)
    assert [opening.area_m2 for opening in result.openings] == pytest.approx([6] * 24, rel=0.1)


def test_the_near_end_of_an_angled_wall_does_not_count_for_more():
    frontal = wall([box for box in WINDOWS if box[0] < 300], SIZE)
    angled = frontal.warped(*camera_turn(frontal.size, 40, 0))
    in_the_photo = (
        angled.class_map.where("window").sum() / angled.class_map.where("window", "facade").sum()
    )
    assert abs(in_the_photo - RATIO / 2) > 0.03
    assert measured(angled).measures.window_wall_ratio == pytest.approx(RATIO / 2, abs=0.005)


def test_wall_behind_a_tree_counts_and_sky_between_gables_does_not():
    tree, gables = wall(WINDOWS, SIZE), wall(WINDOWS, SIZE)
    tree.class_map.ids[100:, 280:320] = gables.class_map.ids[:300, 280:320] = 0
    assert measured(tree).measures.window_wall_ratio == pytest.approx(RATIO)
    assert measured(gables).measures.window_wall_ratio == pytest.approx(RATIO / 0.95)


def test_an_angled_photo_asks_for_the_height():
    frontal = wall(WINDOWS, SIZE)
    measures = measured(frontal.warped(*camera_turn(frontal.size, 35, 0)), 30).measures
    assert measures.height_m is None and "--height-m" in measures.note


def test_one_window_is_too_little_to_rectify():
    result = measured(wall(WINDOWS[:1], SIZE))
    assert result.perspective is None and "too few" in result.measures.note
    assert result.measures.window_wall_ratio == pytest.approx(0.01)


def test_sky_and_a_second_building_do_not_count():
    sample = wall([box for box in WINDOWS if box[1] > 100 and box[0] != 430][:-1], SIZE)
    sample.class_map.ids[:100] = sample.class_map.ids[:, 400:500] = 0
    result = measured(sample)
    assert (result.measures.windows, result.measures.facade_windows) == (14, 12)
    assert result.measures.window_wall_ratio == pytest.approx(RATIO)
    assert result.outline[:, 0].max() == pytest.approx(400, abs=1)


def test_a_gable_has_its_full_height_and_a_blind_wall_its_area():
    sample = wall([], SIZE)
    rows, columns = np.indices(SIZE)
    sample.class_map.ids[rows < np.abs(columns - 300) / 2] = 0
    measures = measured(sample, 30, 20).measures
    assert measures.window_wall_ratio == 0
    assert measures.facade_area_m2 == pytest.approx(30 * 20 - 15 * 7.5, rel=0.02)


def test_no_facade_is_empty_and_not_zero():
    sample = wall([], SIZE)
    sample.class_map.ids[:] = 0
    measures = measured(sample).measures
    assert (measures.windows, measures.storeys, measures.window_wall_ratio) == (0, None, None)


@pytest.mark.parametrize("width", [0, -3, float("nan"), float("inf")])
def test_an_impossible_width_is_refused(width):
    with pytest.raises(FacadeError, match="width"):
        measured(wall(WINDOWS, SIZE), width)


@pytest.mark.parametrize(("azimuth", "outward"), [(None, (0, -1, 0)), (90, (1, 0, 0))])
def test_cityjson_is_a_wall_whose_holes_are_its_children(azimuth, outward):
    overlapping_and_at_the_edge = [(60, 30, 100, 70), (570, 360, 600, 400)]
    sample = wall(WINDOWS + overlapping_and_at_the_edge, SIZE, ["window"] * 25 + ["door"])
    city = cityjson("a", measured(sample, 30, 20), azimuth)
    (geometry,) = city["CityObjects"]["a"]["geometry"]
    (outer, *holes), *children = geometry["boundaries"]
    surfaces, vertices = geometry["semantics"]["surfaces"], np.array(city["vertices"]) / 1000

    def normal(ring):
        a, b, c, _ = vertices[ring]
        return np.cross(b - a, c - b)

    assert [s["type"] for s in surfaces] == ["WallSurface", *["Window"] * 25, "Door"]
    assert surfaces[0]["children"] == list(range(1, 27))
    assert normal(outer) == pytest.approx(np.multiply(outward, 600))
    assert all(normal(hole) @ outward < 0 for hole in holes)
    assert [hole[::-1] for hole in holes] == [ring for (ring,) in children]
    low, high = vertices[holes].min(1), vertices[holes].max(1)
    touching = ((low[:, None] <= high) & (high[:, None] >= low)).all(2)
    assert touching.sum() == len(holes)
    assert len({tuple(vertex) for vertex in city["vertices"]}) == len(vertices)
