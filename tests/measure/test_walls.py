from dataclasses import replace

import numpy as np
import pytest
from drawn_walls import Shot, rectangle, windows
from helpers import boxes_as_instances
from hypothesis import example, given, settings
from hypothesis import strategies as st

from facade.errors import FacadeError
from facade.measure.camera import Camera
from facade.measure.given import Given
from facade.measure.scene import Origin, Outline, predicted_scene
from facade.measure.walls import measure, measure_prediction
from facade.structures import ClassMap, Prediction, Wall

GABLED = np.array([[0, 0], [6, 0], [6, 3], [3, 5], [0, 3.0]])
HOUSES = [
    Shot(),
    Shot(rectangle(0, 0, 6, 3), windows(1, 2)),
    Shot(GABLED, windows(1, 2)),
    Shot(np.array([[0, 0], [6, 0], [6, 6], [3, 11], [0, 6.0]]), windows(1, 2)),
    Shot(rectangle(0, 0, 6, 18), windows(1, 2)),
    Shot(GABLED, []),
]
SHIFT = st.floats(-0.14, 0.14)
VIEWS = st.fixed_dictionaries(
    {
        "yaw": st.integers(-45, 45),
        "pitch": st.integers(-20, 20),
        "lens_mm": st.integers(24, 52),
        "off_centre": st.tuples(SHIFT, SHIFT),
    }
)


def main_wall(scene, *metres):
    return measure(scene, Given(*metres)).walls[0].figures


def with_walls(scene, *outlines):
    return replace(scene, walls=[Outline.of(Wall(each), Origin.LABELS) for each in outlines])


@settings(max_examples=60)
@given(st.sampled_from(HOUSES), VIEWS)
def test_a_drawn_wall_has_its_ratio_and_from_its_width_its_height(house, view):
    shot = replace(house, **view)
    width, height = np.ptp(shot.wall, axis=0)
    wall = main_wall(shot.scene(), width)
    assert wall.window_wall_ratio == pytest.approx(shot.ratio, abs=0.005)
    assert wall.height_m == pytest.approx(height, rel=0.02)
    assert (wall.size_from, wall.source, wall.cut_off) == ("width", "labels", "")


@given(st.sampled_from(HOUSES[:-1]), VIEWS)
@example(HOUSES[4], {"yaw": -45, "pitch": 20, "lens_mm": 52})
@example(HOUSES[3], {"yaw": 45, "pitch": 20, "lens_mm": 52})
def test_the_ratio_needs_no_lens(house, view):
    shot = replace(house, **view)
    wall = main_wall(shot.scene(Camera.centred(shot.size)))
    assert wall.window_wall_ratio == pytest.approx(shot.ratio, abs=0.005)


@given(st.sampled_from(HOUSES[:3]), VIEWS, st.integers(0, 99))
def test_the_photos_edges_overrule_a_rough_outline(house, view, seed):
    shot = replace(house, **view)
    rough = shot.seen(shot.wall) + np.random.default_rng(seed).normal(0, 6, shot.wall.shape)
    prediction = Prediction(shot.instances, walls=[Wall(rough, 0.9)])
    found = measure(predicted_scene(prediction, shot.image, camera=shot.camera), Given(10))
    shapes = [opening.height_m / opening.width_m for opening in found.openings]
    assert shapes == pytest.approx([1.5 / 1.2] * len(shapes), rel=0.06)


def test_a_cropped_photos_lens_is_not_believed():
    shot = Shot(yaw=35, pitch=18, lens_mm=50)
    stale = Camera.centred(shot.size, shot.focal_length / 2)
    assert main_wall(shot.scene(stale), 12).height_m == pytest.approx(9, rel=0.03)


def test_a_frontal_wall_in_metres():
    *glazed, (_, last) = windows(3, 4)
    measured = measure(Shot(openings=[*glazed, ("shop", last)]).scene(), Given(12))
    (wall,), first = measured.walls, measured.openings[0]
    figures = wall.figures
    assert (figures.windows, figures.doors, figures.shops, figures.storeys) == (11, 0, 1, 3)
    assert (wall.rows, wall.columns, first.row, first.column, first.wall) == (3, 4, 1, 1, 1)
    ratios = figures.window_wall_ratio, figures.shop_wall_ratio, figures.glazing_ratio
    assert ratios == pytest.approx((11 / 60, 1 / 60, 12 / 60), abs=0.003)
    sizes = figures.height_m, figures.wall_area_m2, figures.window_area_m2
    assert sizes == pytest.approx((9, 108, 19.8), rel=0.015)
    placed = first.left_m, first.bottom_m, first.width_m, first.height_m, first.area_m2
    assert placed == pytest.approx((0.9, 0.9, 1.2, 1.5, 1.8), abs=0.04)
    assert figures.check == ""


@settings(max_examples=15)
@given(VIEWS, st.integers(0, 3))
def test_a_tree_before_a_wall_leaves_its_ratio_alone(view, bay):
    shot, tree = Shot(**view), rectangle(3 * bay, -1, 3 * bay + 3, 6)
    hidden = np.zeros(shot.size, bool)
    shot.mask(tree).paint(hidden, True)
    in_sight = [(label, w) for label, w in shot.openings if w[0, 0] // 3 != bay or w[0, 1] > 6]
    for openings in (in_sight, shot.openings):  # a model may guess at windows behind the tree
        prediction = replace(shot, openings=openings).prediction(hidden=hidden[1::2, 1::2])
        (wall,) = measure_prediction(prediction, shot.image)
        assert wall.window_wall_ratio == pytest.approx(shot.ratio, abs=0.005)
        assert wall.hidden == pytest.approx(1 / 6, abs=0.01)


def test_overlapping_openings_count_once_and_only_on_the_wall():
    twice, pane, over_the_edge = (3, 3, 6, 6), (4, 4, 5, 5), (10, 0, 13, 3)
    boxes = twice, twice, pane, over_the_edge
    shot = Shot(openings=[("window", rectangle(*box)) for box in boxes])
    measured = measure(shot.scene(), Given(12))
    assert measured.walls[0].figures.window_area_m2 == pytest.approx(9 + 6, rel=0.02)
    assert sum(each.area_m2 for each in measured.openings) == pytest.approx(9 + 6, rel=0.02)


def test_each_opening_is_on_one_wall_at_most_and_a_width_is_wall_1s():
    shot = Shot()
    house, porch = (shot.seen(rectangle(*box)) for box in [(0, 0, 9, 9), (6, 0, 12, 3)])
    measured = measure(with_walls(shot.scene(), house, porch), Given(9, None, 2.5, "A", 90))
    first, second = (wall.figures for wall in measured.walls)
    assert [each.wall for each in measured.openings] == [1, 1, 2, 2] + [1, 1, 1, None] * 2
    assert (first.windows, second.windows) == (8, 2)
    assert [first.window_wall_ratio, second.window_wall_ratio] == pytest.approx(
        [0.2] * 2, abs=0.005
    )
    assert (first.size_from, first.building, first.azimuth) == ("width", "A", 90)
    assert (second.size_from, second.building, second.azimuth) == ("storey height", "", None)
    assert (second.width_m, second.height_m) == pytest.approx((5, 2.5), rel=0.01)


@pytest.mark.parametrize(("attic", "height"), [([], 5), ([(2.5, 3.2, 3.5, 4.4)], 6)])
def test_storeys_reach_the_eaves_unless_the_gable_is_one(attic, height):
    openings = windows(1, 2) + [("window", rectangle(*box)) for box in attic]
    wall = main_wall(Shot(GABLED, openings, yaw=20).scene(), None, None, 3)
    assert wall.height_m == pytest.approx(height, rel=0.01)


def test_a_wall_that_runs_off_the_photo_is_measured_on_what_is_in_view():
    shot = Shot(rectangle(0, 0, 30, 24), windows(8, 10), yaw=10, off_centre=(-0.3, -0.3), fill=1)
    wall = main_wall(shot.scene())
    assert (wall.cut_off, wall.check) == ("top left", "")
    assert wall.window_wall_ratio == pytest.approx(0.2, abs=0.015) and wall.storeys < 8
    assert "cuts off" in main_wall(shot.scene(), 30).check


@pytest.mark.parametrize(
    ("shot", "found", "metres", "reason"),
    [
        (Shot(), {"score": 0.5}, (), "outline is doubtful"),
        (Shot(), {"hidden": np.array([[0], [1], [1]], bool)}, (), "of the wall is hidden"),
        (Shot(yaw=72), {}, (), "too steep"),
        (Shot(), {"storeys": 1.2}, (), "storeys (1) disagree with the rows of windows (3)"),
        (Shot(fill=0.08), {}, (), "too small"),
        (Shot(), {}, (12, 18), "contradict"),
        (Shot(), {}, (120,), "makes a storey 30.0 m high"),
        (Shot(fill=0.3, off_centre=(0.47, 0)), {}, (), "too little"),
    ],
)
def test_each_doubt_is_named(shot, found, metres, reason):
    assert main_wall(predicted_scene(Shot().prediction(storeys=3.2), Shot().image)).check == ""
    scene = predicted_scene(shot.prediction(**found), shot.image)
    assert reason in main_wall(scene, *metres).check


def test_an_angled_view_through_an_unknown_lens_has_an_uncertain_height():
    shot = Shot(yaw=45)
    assert "height is uncertain" in main_wall(shot.scene(Camera.centred(shot.size)), 12).check
    assert main_wall(shot.scene(), 12).check == ""


def test_weights_that_only_map_a_facade_are_measured_and_flagged():
    shot = Shot(yaw=25)
    ids = np.zeros(shot.size, np.uint8)
    shot.mask(shot.wall).paint(ids, 1)
    mapped = Prediction(shot.instances, ClassMap(ids, ("other", "facade")))
    wall = main_wall(predicted_scene(mapped, shot.image, ["window"]))
    assert wall.window_wall_ratio == wall.glazing_ratio == pytest.approx(0.2, abs=0.005)
    assert (wall.door_wall_ratio, wall.hidden, wall.storeys) == (None, None, 3)
    assert "do not find walls" in wall.check

    blind = predicted_scene(replace(mapped, instances=None), shot.image)
    assert not measure(blind).walls and main_wall(blind, 12, 9).window_wall_ratio == 0


def test_weights_that_know_only_windows_give_storeys_and_no_ratio():
    shot = Shot(yaw=30, pitch=10)
    wall = main_wall(predicted_scene(Prediction(shot.instances), shot.image))
    assert (wall.storeys, wall.windows, wall.window_wall_ratio) == (3, 12, None)


CORNER = st.tuples(st.integers(-200, 1000), st.integers(-200, 800))


@settings(max_examples=60)
@given(st.lists(st.lists(CORNER, max_size=7), max_size=3))
def test_any_scribble_is_measured_or_passed_over(outlines):
    scene = with_walls(HOUSES[0].scene(), *(np.reshape(each, (-1, 2)) for each in outlines))
    walls = [wall.figures for wall in measure(scene, Given(10, None, 3)).walls]
    assert [wall.wall for wall in walls] == list(range(1, len(walls) + 1))
    assert sum(wall.windows for wall in walls) <= 12
    for wall in walls:
        assert 0 <= (wall.glazing_ratio or 0) <= 1 and 0 <= wall.hidden <= 1
        assert 0 <= (wall.wall_area_m2 or 0) < np.inf


@pytest.mark.parametrize("width", [0, -3, 1e-9, float("nan"), float("inf")])
def test_an_impossible_width_is_refused(width):
    with pytest.raises(FacadeError, match="width"):
        Given(width)


@pytest.mark.parametrize(("yaw", "pitch", "is_flagged"), [(0, 0, False), (45, 20, True)])
def test_boxes_around_slanted_windows_are_flagged(yaw, pitch, is_flagged):
    shot = Shot(yaw=yaw, pitch=pitch, lens_mm=24)
    scene = shot.scene()
    boxed = replace(scene, objects=boxes_as_instances(scene.objects.boxes, shot.size))
    assert "boxes" not in main_wall(scene).check
    assert ("boxes" in main_wall(boxed).check) == is_flagged
    assert (main_wall(boxed).window_wall_ratio > 1.15 * shot.ratio) == is_flagged
