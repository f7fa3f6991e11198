import threading
from pathlib import Path

import pytest
from drawn_walls import Shot
from helpers import facade
from reviewing import Reviewer
from survey.conftest import looks  # noqa: F401


@pytest.fixture
def results(looks):  # noqa: F811
    """What a model found in three photos. The wall in `steep.jpg` is flagged."""
    Shot(yaw=20).save("photos/house.jpg")
    Shot(yaw=-15, pitch=10).save("photos/other.jpg")
    Shot(yaw=66).save("photos/steep.jpg")
    assert facade("predict", "photos", "--out=results", "--format=labelme") == 0
    return Path("results")


@pytest.fixture
def reviewer(results):
    return Reviewer(results)


@pytest.fixture(autouse=True)
def no_late_tables():
    yield
    for timer in threading.enumerate():
        if isinstance(timer, threading.Timer):
            timer.cancel()
            timer.join()
