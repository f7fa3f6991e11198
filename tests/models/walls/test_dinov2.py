import numpy as np
import pytest
import torch
from huggingface_hub import constants
from timm.layers import resample_abs_pos_embed

from facade.errors import FacadeError
from facade.models.walls import dinov2


@pytest.fixture
def new_machine(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HOME", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return tmp_path / f"{dinov2.NAME}.safetensors"


def test_with_no_network_one_line_names_the_file_its_place_and_the_fast_model(new_machine):
    with pytest.raises(FacadeError) as error:
        dinov2.weights(28)
    for part in ("/resolve/main/model.safetensors", str(new_machine), "--weights fast"):
        assert part in str(error.value)


def test_a_file_with_another_hash_is_refused(new_machine):
    new_machine.write_bytes(b"half a download")
    with pytest.raises(FacadeError, match="is damaged"):
        dinov2.weights(28)


def test_positions_are_resampled_as_timm_does_it():
    published = torch.tensor(dinov2.weights(518)["pos_embed"])
    theirs = resample_abs_pos_embed(published, [28, 28])
    assert np.allclose(dinov2.weights(392)["pos_embed"], theirs, atol=1e-6)
