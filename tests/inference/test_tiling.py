from dataclasses import replace

import numpy as np
import pytest
from helpers import REGIONS, boxes_as_instances, grid, untrained, wall
from hypothesis import given
from hypothesis import strategies as st

from facade.classes import connected_objects
from facade.inference.tiling import predict_in_tiles
from facade.inference.zoom import predict_at_best_scale
from facade.models.model import Model
from facade.structures import ClassMap, Prediction


class DarkIsWindow(Model):
    """Like a real network, it misses windows that are too small at the scale given."""

    def __init__(self, description, doubts=False):
        self.description, self.pixels_seen, self.doubts = description, 0, doubts

    def _predict(self, photo, view):
        scale, min_score = view.scale, view.min_score
        self.pixels_seen += photo.size / 3 * scale**2
        class_map = ClassMap(np.where(photo[..., 0] < 100, 2, 1).astype(np.uint8), REGIONS)
        found = connected_objects(class_map)
        found = found[np.ptp(found.boxes[:, ::2], axis=1) * scale >= 4]
        # It is less sure of what starts at its left edge.
        scores = np.where(found.boxes[:, 0] == 0, 0.4, 0.7) if self.doubts else found.scores
        return Prediction(replace(found, scores=scores), class_map).above(min_score)


@pytest.fixture(scope="module")
def description():
    return replace(untrained("model=dense", "resizing.side=320").description, min_score=0.5)


def boxes(instances):
    return sorted(instances.boxes.tolist())


@given(side=st.integers(130, 700), origin=st.integers(0, 29))
def test_no_window_is_cut_or_doubled_even_one_longer_than_a_tile(description, side, origin):
    sample = wall([*grid(8, 18, origin=(origin, origin)), (20, 370, 560, 390)], (400, 600))
    found = predict_in_tiles(DarkIsWindow(description), sample.image, 1, side, 0.5)
    assert boxes(found.instances) == boxes(sample.instances)
    assert np.array_equal(found.instances.union(sample.size), sample.class_map.where("window"))
    assert np.array_equal(found.class_map.ids, sample.class_map.ids)


def test_a_doubtful_piece_is_not_cut_off_its_window(description):
    sample = wall([(20, 20, 560, 40)], (100, 600))
    found = predict_in_tiles(DarkIsWindow(description, doubts=True), sample.image, 1, 300, 0.5)
    assert boxes(found.instances) == boxes(sample.instances)


@pytest.mark.parametrize(("rows", "columns"), [(50, 20), (5, 200), (60, 80)])
def test_towers_and_streets_are_tiled_without_being_asked(description, rows, columns):
    sample = wall(grid(rows, columns), (40 * rows, 30 * columns))
    found = predict_at_best_scale(DarkIsWindow(description), sample.image, 0.5)
    assert boxes(found.instances) == boxes(sample.instances)


def test_from_very_far_a_few_large_shapes_do_not_end_the_search(description):
    large = grid(1, 6, step=(700, 0), window=(300, 300), origin=(8, 2690))
    sample = wall(grid(66, 140) + large, (3000, 4200))
    found = predict_at_best_scale(DarkIsWindow(description), sample.image, 0.5)
    assert len(found.instances) == len(sample.instances)


def test_doubtful_windows_of_a_clear_size_do_not_end_the_search(description):
    class SeesBlocksFromAfar(DarkIsWindow):
        def _predict(self, photo, view):
            if view.scale > 0.25:
                return super()._predict(photo, view)
            blocks = grid(3, 4, step=(500, 500), window=(350, 350))
            return Prediction(boxes_as_instances(blocks, photo.shape[:2], scores=[0.55] * 12))

    sample = wall(grid(40, 70), (1600, 2100))
    found = predict_at_best_scale(SeesBlocksFromAfar(description), sample.image, 0.5)
    assert boxes(found.instances) == boxes(sample.instances)


@pytest.mark.parametrize(("min_score", "windows"), [(0.5, 12), (0.9, 0)])
def test_a_large_photo_of_one_house_is_seen_once_and_small(description, min_score, windows):
    network = DarkIsWindow(description, doubts=True)
    sample = wall(grid(3, 4, step=(600, 600), window=(200, 300)), (1800, 2400))
    found = predict_at_best_scale(network, sample.image, min_score)
    assert len(found.instances) == windows
    assert network.pixels_seen == pytest.approx(320**2)
