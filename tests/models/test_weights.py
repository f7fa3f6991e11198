import json

import pytest
import torch
from helpers import untrained
from safetensors.torch import save_file

from facade.errors import FacadeError
from facade.models.weights import load_weights, save_weights


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "upgrade facade"),
        ({"architecture": "os"}, "unknown architecture"),
        ({"options": {"_target_": "print"}}, "unknown option _target_; upgrade facade"),
        ({"options": {}}, "not weights that facade wrote"),
    ],
)
def test_a_description_that_we_cannot_follow_is_refused(tmp_path, change, message):
    description = json.loads(untrained("model=dense").description.to_json()) | change
    save_file({"x": torch.zeros(1)}, tmp_path / "w", {"facade": json.dumps(description)})
    with pytest.raises(FacadeError, match=message):
        load_weights(tmp_path / "w")


def test_weights_that_are_cut_short_foreign_or_missing(tmp_path):
    save_weights(untrained("model=dense"), tmp_path / "cut")
    (tmp_path / "cut").write_bytes((tmp_path / "cut").read_bytes()[:-9])
    save_file({"x": torch.zeros(1)}, tmp_path / "foreign")
    for name, message in (("cut", "cut short"), ("foreign", "not weights"), ("gone", "no such")):
        with pytest.raises(FacadeError, match=message):
            load_weights(tmp_path / name)


def test_weights_hold_no_path_of_their_machine():
    assert "secret" not in untrained("model=dense", "data.root=/secret").description.to_json()


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("dense", {"widths": [9000] * 4}),
        ("deepwindows", {"box_width": 1, "relations": 1, "r1": 10**9}),
    ],
)
def test_a_small_file_that_declares_a_huge_network_is_refused_unbuilt(
    tmp_path, monkeypatch, model, options
):
    description = json.loads(untrained(f"model={model}").description.to_json())
    description["options"] |= options
    save_file({"x": torch.zeros(1)}, tmp_path / "w", {"facade": json.dumps(description)})
    filled = []
    monkeypatch.setattr("torch.nn.init.kaiming_uniform_", lambda x, **_: filled.append(x.numel()))
    with pytest.raises(FacadeError, match="not weights"):
        load_weights(tmp_path / "w")
    assert sum(filled) < 6e7 and len(filled) < 6000


@pytest.mark.parametrize(("bits", "share", "error"), [(16, 0.52, 1e-3), (8, 0.45, 1 / 250)])
def test_weights_in_fewer_bits_are_smaller_and_nearly_the_same(tmp_path, bits, share, error):
    model = untrained("model=dense", "overview=light", "model.overview.blocks=[1]")
    save_weights(model, tmp_path / "whole")
    save_weights(model, tmp_path / "small", bits)
    assert (tmp_path / "small").stat().st_size < share * (tmp_path / "whole").stat().st_size
    loaded = load_weights(tmp_path / "small").network.state_dict()
    for name, values in model.network.state_dict().items():
        assert (loaded[name] - values).abs().max() <= error * values.abs().max()
