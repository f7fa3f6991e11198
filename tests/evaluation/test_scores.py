import numpy as np
import pytest
from helpers import REGIONS, boxes_as_instances, grid, wall

from facade.evaluation.pixels import pixel_scores
from facade.evaluation.scores import compare, summarise
from facade.structures import VOID, Prediction

CLASSES = ["window", "door"]


def scores(sample, prediction):
    return summarise([compare(sample, prediction, CLASSES)], CLASSES)


def test_pixel_scores_by_hand():
    found = pixel_scores(
        [np.array([[60, 20, 0], [5, 15, 0], [0, 0, 0]])], ["wall", "window", "door"]
    )
    precision, recall = 0.8 * 60 / 65 + 0.2 * 15 / 35, 0.75
    assert found["window/accuracy"] == pytest.approx(0.75)
    assert found["window/precision"] == pytest.approx(15 / 35)
    assert found["f1"] == pytest.approx(2 * precision * recall / (precision + recall))
    assert found["miou"] == pytest.approx((60 / 85 + 15 / 40) / 2)
    assert "door/f1" not in found


def test_pixel_accuracy_counts_confident_windows_and_pools_photos():
    small, large = wall([(0, 0, 10, 10)], (10, 20), name="a"), wall([], (20, 40), name="b")
    unsure = Prediction(boxes_as_instances([(0, 0, 10, 10)], small.size, scores=[0.4]))
    found = summarise([compare(sample, unsure, CLASSES) for sample in (small, large)], CLASSES)
    assert found["pixel_accuracy"] == found["walls/pixel_accuracy"] == 1 - 100 / 1000


def test_what_is_found_on_void_is_not_scored():
    sample, fuller = wall(grid(1, 2)), wall(grid(3, 2)[::-1])
    sample.class_map.ids[40:] = VOID
    found = scores(sample, Prediction(fuller.instances, fuller.class_map))
    assert [found[key] for key in ("ap_mask", "pixel_accuracy", "f1", "miou")] == pytest.approx(
        [1] * 4
    )


def test_a_class_that_the_data_set_never_labels_is_not_scored():
    fuller = wall(grid(1, 2), labels=["door", "window"], name="other")
    sample = wall(grid(1, 2)[1:], labelled=REGIONS[:3])
    prediction = Prediction(fuller.instances, fuller.class_map)
    found = summarise([compare(s, prediction, CLASSES) for s in (fuller, sample)], CLASSES)
    assert [found[key] for key in ("door/ap_mask", "f1", "miou")] == pytest.approx([1] * 3)


def test_a_semantic_model_has_pixel_scores_and_no_ap():
    sample = wall(grid(2, 2))
    found = scores(sample, Prediction(class_map=sample.class_map))
    assert found["pixel_accuracy"] == 1 and "ap_mask" not in found
