import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import facade, refusal, save_image, untrained

from facade import load
from facade.data.synthetic import draw_facade
from facade.deploy.loading import load_model
from facade.deploy.quantising import calibration_inputs
from facade.errors import FacadeError
from facade.models.weights import save_weights

PHOTO = draw_facade(413).image


SMALL_RUN = Path(__file__).parents[1] / "released/fixtures/run"


def agreement(weights, exported):
    """The least share of pixels on which two models agree, at two sizes of photo."""
    models, shares = (load_model(weights), load_model(exported)), []
    for photo in (PHOTO, PHOTO[:150]):
        a, b = (model.predict(photo, min_score=0.2) for model in models)
        shares.append(np.mean(a.class_map.ids == b.class_map.ids))
        shares.append(
            np.mean(a.instances.union(photo.shape[:2]) == b.instances.union(photo.shape[:2]))
        )
    return min(shares)


def test_an_export_predicts_the_same_at_any_size(monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "32")
    assert facade("export", SMALL_RUN, "--format=onnx", "--out=m.onnx") == 0
    assert agreement(SMALL_RUN, "m.onnx") > 0.999
    assert b".py" not in Path("m.onnx").read_bytes()
    assert not sys.modules.get("openvino_telemetry")


def test_8_bits_are_calibrated_on_drawn_facades_or_on_the_users_photos(monkeypatch, capsys):
    monkeypatch.setattr("facade.deploy.quantising.DRAWN_FACADES", 2)
    assert facade("export", SMALL_RUN, "--format=openvino", "--int8", "--out=m") == 0
    assert capsys.readouterr() == (str(Path("m/model.xml")) + "\n", "")
    assert "FakeQuantize" in Path("m/model.xml").read_text()
    assert agreement(SMALL_RUN, "m") > 0.9
    assert not sys.modules.get("openvino_telemetry")

    save_image(Path("photos/a.png"), np.full((64, 64, 3), 7))
    (example,) = calibration_inputs(load_model("m").description, [Path("photos/a.png")])
    assert (example["images"] == 7).all()
    command = ["export", "fast", "--format=onnx", "--out=n", "--calibrate=photos"]
    assert "goes with --int8" in refusal(capsys, *command)


def test_without_a_build_of_onnx_runtime_one_line_says_what_to_do(monkeypatch, capsys):
    monkeypatch.setattr("facade.deploy.export.sys", SimpleNamespace(version_info=(3, 15)))
    command = ["export", SMALL_RUN, "--format=onnx", "--int8", "--out=m"]
    assert "use Python 3.14, or --format openvino" in refusal(capsys, *command)


def test_the_patch_convnet_exports_and_no_file_is_written_over(capsys, monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "32")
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
