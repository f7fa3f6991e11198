"""Weights and checkpoints that commit 3068172 stored open whole. record.py wrote the fixtures."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import facade, metrics
from omegaconf import OmegaConf
from PIL import Image
from released.outputs import outputs, write_seeded

from facade.models.weights import load_weights
from facade.training.jobs import folder_of_same_job

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(autouse=True)
def in_32_bits(monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "32")


def assert_same_outputs(weights, name):
    found = outputs(load_weights(weights), np.array(Image.open(FIXTURES / "photo.png")))
    released = np.load(FIXTURES / f"{name}.npz")
    assert found.keys() == set(released)
    for key, value in released.items():
        if key in ("class_map", "masks"):  # another CPU may tip a pixel
            assert np.mean(found[key] != value) < 1e-3, key
        else:
            assert np.allclose(found[key], value, rtol=1e-4, atol=1e-3), key


@pytest.mark.parametrize(
    ("name", "weights"), [("dense", "run"), ("deepwindows", "deepwindows.safetensors")]
)
def test_weights_give_the_same_outputs(name, weights):
    assert_same_outputs(FIXTURES / weights, name)


def test_the_patch_convnet_takes_the_same_tensors_and_gives_the_same_outputs():
    layout = json.loads((FIXTURES / "patch_convnet.json").read_text())
    assert_same_outputs(write_seeded(layout, Path("seeded.safetensors")), "patch_convnet")


def test_a_sweep_knows_a_job_of_its_own(capsys):
    shutil.copytree(FIXTURES / "run", "sweep/0")
    shutil.copy(FIXTURES / "unbroken_metrics.json", "sweep/0/metrics.json")
    typed = (
        "pretrained=false data.limit=4 resizing.side=160 augment.crop=96 augment.colour=0 "
        "model.backbone=test_efficientnet schedule.batch_size=4 schedule.lr=0.01 model=dense "
        "trainer.max_steps=100 model.widths=[16,16,16,16] trainer.val_check_interval=98"
    )
    assert facade("train", "-m", *typed.split(), "hydra.sweep.dir=sweep") == 0
    assert "Already finished" in capsys.readouterr().out


def test_a_job_with_the_default_widths_is_known_too():
    shutil.copytree(FIXTURES / "run", "run")
    stored = OmegaConf.load("run/config.yaml")
    stored.model.widths = [32, 64, 96, 96]
    OmegaConf.save(stored, "run/config.yaml")
    stored.model.widths = None
    assert folder_of_same_job(stored, [Path("run")]) == Path("run")


def test_an_interrupted_run_resumes_to_the_scores_of_an_unbroken_one():
    shutil.copytree(FIXTURES / "run", "run")
    assert facade("train", "resume=run", "trainer.accelerator=cpu") == 0
    unbroken = json.loads((FIXTURES / "unbroken_metrics.json").read_text())
    for key in ("train/steps", "test/miou"):
        assert metrics("run")[key] == pytest.approx(unbroken[key], abs=0.005)
    # Objects are decoded better than they were, so their AP may only rise.
    assert -0.005 < metrics("run")["test/ap_mask"] - unbroken["test/ap_mask"] < 0.02
    (optimizer,) = torch.load("run/checkpoints/last.ckpt", weights_only=True)["optimizer_states"]
    assert max(state["step"] for state in optimizer["state"].values()) == 100
