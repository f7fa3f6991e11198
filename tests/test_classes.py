import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from facade.classes import connected_masks


@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(1, 12)), fill=st.nothing()))
def test_connected_masks_have_opencvs_boxes_and_areas(pixels):
    stats = cv2.connectedComponentsWithStats(pixels.view(np.uint8), connectivity=4)[2]
    ours = [[m.x, m.y, *m.bitmap.shape[::-1], m.area] for m in connected_masks(pixels)]
    assert ours == stats[1:].tolist()
