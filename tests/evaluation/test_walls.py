from dataclasses import replace

import numpy as np
import pytest
from helpers import wall

from facade.data.synthetic import camera_turn
from facade.evaluation.scores import compare, summarise
from facade.evaluation.walls import Reported
from facade.structures import Prediction, Wall, box_corners


def walls(*boxes, storeys=None):
    return [Wall(box_corners(np.array(box, float)), storeys=storeys) for box in boxes]


def scores(*pairs, hidden=None, found_hidden=None):
    photo = wall([], (100, 200))
    comparisons = [
        compare(
            replace(photo, walls=truth, hidden=hidden),
            Prediction(photo.instances, photo.class_map, found, found_hidden),
            ["window"],
        )
        for truth, found in pairs
    ]
    return summarise(comparisons, ["window"])


def test_wall_1_is_matched_with_the_wall_that_it_overlaps_most():
    truth = walls((0, 0, 100, 100), storeys=2) + walls((100, 0, 200, 100), storeys=3)
    result = scores(
        (truth, walls((100, 0, 180, 100), (0, 0, 100, 100), storeys=3.4)),
        (truth, walls((0, 0, 200, 100), storeys=2.6)),
        (truth, []),
        (walls((0, 0, 50, 50)), walls((0, 0, 50, 50), storeys=9)),
        ([], []),
        ([], walls((0, 0, 50, 50))),
        (None, walls((0, 0, 50, 50))),
    )
    keys = "wall_right", "wall_iou", "storeys_exact", "false_walls"
    assert [result[key] for key in keys] == pytest.approx([2 / 4, 2.3 / 4, 1 / 3, 1 / 2])


def test_the_error_of_hidden_is_relative_to_always_saying_0():
    hidden = np.zeros((100, 200), np.uint8)
    hidden[60:] = 1
    found = np.arange(10)[:, None] >= 7
    result = scores((None, walls((0, 0, 100, 100))), hidden=hidden, found_hidden=found)
    assert result["hidden_error"] == pytest.approx(0.1 / 0.4)


def test_the_ratio_is_compared_with_the_labels_share_without_perspective():
    frontal = wall([(20, 20, 60, 80)], (100, 200))
    frontal = replace(frontal, walls=walls((10, 10, 190, 90)))
    angled = frontal.warped(*camera_turn(frontal.size, 40, 0))
    share = 40 * 60 / (180 * 80)
    found = Prediction(angled.instances, angled.class_map, angled.walls)
    answers = [Reported(share + 0.04, False), Reported(share - 0.06, True)]
    comparisons = [compare(angled, found, ["window"], answer) for answer in answers]
    comparisons.append(compare(angled, replace(found, walls=[]), ["window"]))
    result = summarise(comparisons, ["window"])
    keys = "ratio_within", "ratio_error", "unflagged", "unflagged_ratio_within"
    assert [result[key] for key in keys] == pytest.approx([1 / 3, 0.05, 1 / 3, 1], abs=0.003)
