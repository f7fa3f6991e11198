import numpy as np
from helpers import grid
from hypothesis import given
from hypothesis import strategies as st

from facade.measure.grid import X, Y, count_storeys, lines

NONE = np.zeros((0, 4))


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_a_jittered_grid_in_any_order(rows, columns, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(rows * columns)
    boxes = (np.array(grid(rows, columns)) + rng.uniform(-1.5, 1.5, (rows * columns, 4)))[order]
    assert lines(boxes, Y).tolist() == (order // columns).tolist()
    assert lines(boxes, X).tolist() == (order % columns).tolist()
    assert count_storeys(boxes, NONE) == rows


def test_a_floor_of_shops_is_a_storey_but_a_door_among_windows_is_not():
    windows = np.array(grid(3, 4), float)
    assert count_storeys(windows, np.array([[5, 125, 110, 160]])) == 4
    assert count_storeys(windows, np.array([[130, 92, 145, 128]])) == 3


def test_stair_windows_and_cellar_lights_are_no_storeys():
    stairs, cellar = grid(2, 1, origin=(140, 29)), grid(1, 4, window=(14, 6), origin=(8, 128))
    windows = np.array(grid(3, 4) + stairs + cellar, float)
    assert len(set(lines(windows, Y))) == 6
    assert count_storeys(windows, NONE) == 3
