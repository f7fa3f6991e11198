import torch
from helpers import grid

from facade.models.dense.neighbours import lined_up


def row_with_one_doubtful_box():
    boxes = torch.tensor(grid(1, 5, step=(50, 0), window=(30, 50)), dtype=torch.float32)
    boxes[2, 3] += 2
    return boxes, torch.tensor([0.8, 0.8, 0.3, 0.8, 0.8])


def test_a_doubtful_window_lines_up_with_its_row_and_becomes_surer():
    boxes, scores = row_with_one_doubtful_box()
    moved, surer = lined_up(boxes, torch.zeros(5), scores)
    assert (moved[:, 3] - boxes[0, 3]).abs().max() < 0.2
    torch.testing.assert_close(moved[:, :3], boxes[:, :3])
    assert surer[2] > 0.38 and (surer >= scores).all() and (surer < 1).all()


def test_a_door_among_windows_stays_as_it_is():
    boxes, scores = row_with_one_doubtful_box()
    moved, surer = lined_up(boxes, torch.tensor([0, 0, 1, 0, 0]), scores)
    torch.testing.assert_close((moved[2], surer[2]), (boxes[2], scores[2]))


def test_rows_and_columns_are_treated_alike():
    boxes, scores = row_with_one_doubtful_box()
    turn = [1, 0, 3, 2]
    moved, surer = lined_up(boxes, torch.zeros(5), scores)
    turned = lined_up(boxes[:, turn].contiguous(), torch.zeros(5), scores)
    torch.testing.assert_close(turned, (moved[:, turn], surer))
