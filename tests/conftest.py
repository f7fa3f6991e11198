import os
from contextlib import suppress

import pytest
from huggingface_hub import constants as hub
from hypothesis import settings

from facade.errors import FacadeError
from facade.models.walls.dinov2 import weights_file

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def only_the_default_backbone_is_fetched():
    with suppress(FacadeError):  # the tests that need it will say so
        weights_file()
    os.environ["HF_HUB_OFFLINE"], hub.HF_HUB_OFFLINE = "1", True


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test sees the developer's data sets or .env, or writes into the repository."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FACADE_DATA", str(tmp_path / "data"))
