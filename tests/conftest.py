import os

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test sees the developer's data sets or .env, or writes into the repository."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FACADE_DATA", str(tmp_path / "data"))
