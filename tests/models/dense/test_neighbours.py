import numpy as np
from helpers import grid

from facade.models.dense.neighbours import lined_up


def row_with_one_doubtful_box():
    boxes = np.array(grid(1, 5, step=(50, 0), window=(30, 50)), np.float32)
    boxes[2, 3] += 2
    return boxes, np.array([0.8, 0.8, 0.3, 0.8, 0.8])


def test_a_doubtful_window_lines_up_with_its_row_and_becomes_surer():
    boxes, scores = row_with_one_doubtful_box()
    moved, surer = lined_up(boxes, np.zeros(5), scores)
    assert abs(moved[:, 3] - boxes[0, 3]).max() < 0.2
    assert np.allclose(moved[:, :3], boxes[:, :3])
    assert surer[2] > 0.38 and (surer >= scores).all() and (surer < 1).all()


def test_a_door_among_windows_stays_as_it_is():
    boxes, scores = row_with_one_doubtful_box()
    moved, surer = lined_up(boxes, np.array([0, 0, 1, 0, 0]), scores)
    assert np.allclose(moved[2], boxes[2]) and np.isclose(surer[2], scores[2])


def test_rows_and_columns_are_treated_alike():
    boxes, scores = row_with_one_doubtful_box()
    turn = [1, 0, 3, 2]
    moved, surer = lined_up(boxes, np.zeros(5), scores)
    turned = lined_up(boxes[:, turn], np.zeros(5), scores)
    assert np.allclose(turned[0], moved[:, turn]) and np.allclose(turned[1], surer)
