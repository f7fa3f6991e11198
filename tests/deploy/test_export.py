import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import facade, refusal, untrained

from facade import load
from facade.data.synthetic import draw_facade
from facade.deploy.exported import import_extra
from facade.deploy.loading import load_model
from facade.errors import FacadeError
from facade.models.weights import save_weights

PHOTO = draw_facade(413).image


SMALL_RUN = Path(__file__).parents[1] / "released/fixtures/run"
needs_onnx_runtime = pytest.mark.skipif(sys.version_info >= (3, 15), reason="it has no build yet")


@pytest.mark.parametrize(
    ("weights", "options", "agreement"),
    [
        pytest.param(SMALL_RUN, "--format onnx --out m.onnx", 0.999, marks=needs_onnx_runtime),
        ("fast", "--format openvino --int8 --out m", 0.97),
    ],
    ids=["onnx", "openvino"],
)
def test_an_export_predicts_the_same_at_any_size(weights, options, agreement, monkeypatch):
    monkeypatch.setattr("facade.models.precision.cpu_has_bfloat16", lambda: False)
    assert facade("export", weights, *options.split()) == 0
    ours, exported = load(weights), load(options.split()[-1])
    for photo in (PHOTO, PHOTO[:150]):
        a, b = ours(photo), exported(photo)
        assert a.storeys == b.storeys
        assert np.mean(a.class_map.ids == b.class_map.ids) > agreement
        assert np.mean(a.instances.union(a.size) == b.instances.union(a.size)) > agreement
    assert str(Path(__file__).parents[2]).encode() not in exported.path.read_bytes()
    assert not sys.modules.get("openvino_telemetry")


@needs_onnx_runtime
def test_the_patch_convnet_exports_and_no_file_is_written_over(capsys):
    save_weights(untrained("model=patch_convnet", "resizing.side=96"), Path("w.safetensors"))
    command = ["export", "w.safetensors", "--format", "onnx", "--out", "m.onnx"]
    assert facade(*command) == 0
    a, b = (
        load(name, tile=0).find(PHOTO[:, :200]).class_map.ids
        for name in ("w.safetensors", "m.onnx")
    )
    assert np.mean(a == b) > 0.999
    assert "exists already" in refusal(capsys, *command)


def test_mask_rcnn_is_refused(capsys):
    save_weights(untrained(), Path("w.safetensors"))
    assert "dense and patch_convnet" in refusal(
        capsys, "export", "w.safetensors", "--format", "onnx", "--out", "m"
    )


def test_a_users_bin_file_is_not_written_over(capsys):
    Path("m.bin").write_text("mine")
    assert "m.bin exists" in refusal(
        capsys, "export", "shipped", "--format=openvino", "--out=m.xml"
    )
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_a_device_that_is_not_there_is_named():
    with pytest.raises(FacadeError, match="no device cuda:9; it has cpu"):
        load_model("shipped", "cuda:9")


def test_without_a_build_of_onnx_runtime_one_line_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(sys, "version_info", (3, 15))
    with pytest.raises(FacadeError, match=r"use Python 3\.14, or export with --format openvino"):
        import_extra("onnxruntime")
