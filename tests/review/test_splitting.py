import numpy as np
import pytest
import shapely
from drawn_walls import Shot
from hypothesis import given
from hypothesis import strategies as st

from facade.review.splitting import Split
from facade.structures import project

GABLED = np.array([[0, 0], [12, 0], [12, 6], [6, 9], [0, 6]], float)


@given(st.floats(-45, 45), st.floats(-20, 20), st.floats(0.5, 11.5))
def test_the_halves_meet_on_an_upright_and_make_the_whole(yaw, pitch, metres):
    shot = Shot(GABLED, yaw=yaw, pitch=pitch)
    to_metres = np.linalg.inv(shot.to_photo)
    to_frontal = np.diag([50, -50, 1]) @ to_metres
    split = Split(shot.seen(GABLED).tolist(), to_frontal.tolist(), shot.seen(np.array([metres, 2])))
    larger, smaller = (shapely.Polygon(project(to_metres, np.array(h))) for h in split.halves())
    assert larger.area + smaller.area == pytest.approx(90)
    assert larger.area >= smaller.area - 1e-6
    assert max(larger.bounds[0], smaller.bounds[0]) == pytest.approx(metres)
