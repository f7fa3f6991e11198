"""The named models run as graphs, and need no PyTorch."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import numpy as np
import pytest
from drawn_walls import table
from helpers import python, save_image

from facade.data.synthetic import draw_facade
from facade.deploy.exported import graph_path
from facade.deploy.loading import load_model
from facade.errors import FacadeError
from facade.models.weights import load_weights
from facade.models.weights_file import NAMED

PHOTO = draw_facade(413).image
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
ALL, LIGHT = set(PROJECT["project"]["dependencies"]), set(PROJECT["dependency-groups"]["predict"])


@pytest.mark.parametrize("name", NAMED)
def test_the_graph_agrees_with_pytorch(name, monkeypatch):
    """If this fails after a change to the network, run `python -m facade.deploy.tracing`."""
    monkeypatch.setenv("FACADE_PRECISION", "32")
    graph, network = load_model(name, "cpu"), load_weights(name)
    for photo in (PHOTO, PHOTO[:200]):
        ours, theirs = (model.predict(photo, min_score=0.2) for model in (graph, network))
        assert len(ours.instances) and len(ours.walls) == len(theirs.walls)
        assert np.allclose(ours.instances.boxes, theirs.instances.boxes, atol=0.02)
        assert np.allclose(ours.instances.scores, theirs.instances.scores, atol=1e-3)
        assert np.allclose(
            [w.score for w in ours.walls], [w.score for w in theirs.walls], atol=1e-3
        )
        assert np.mean(ours.class_map.ids == theirs.class_map.ids) > 0.9999


@pytest.mark.parametrize("name", NAMED)
def test_a_graph_holds_no_weights_and_no_paths(name):
    content = graph_path(NAMED[name]).read_bytes()
    assert len(content) < 300_000 and b".py" not in content


def test_a_precision_that_we_do_not_know_is_named(monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "fp8")
    with pytest.raises(FacadeError, match="auto or 32, not fp8"):
        load_model("fast", "cpu")


def test_ctrl_c_is_no_crash_after_models_have_come_and_gone():
    code = """
import gc, signal, numpy, facade
signal.signal(signal.SIGINT, lambda *_: print("interrupted", end=""))
models = [facade.load("fast"), facade.load("fast")]
while models:
    models.pop(0)(numpy.zeros((64, 64, 3)))
    gc.collect()
signal.raise_signal(signal.SIGINT)
"""
    assert python(code) == "interrupted"


def in_the_light_install(*commands):
    left_out = {re.split("[>=]", requirement)[0].lower() for requirement in ALL - LIGHT}
    missing = [
        module
        for module, sources in packages_distributions().items()
        if sources[0].lower().replace("_", "-") in left_out
    ]
    code = f"""
import sys
from contextlib import suppress
sys.modules.update(dict.fromkeys({missing}))
import facade.review.serve
from facade.cli import main
for command in {commands}:
    sys.argv[1:] = command.split()
    with suppress(SystemExit):
        main()
"""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_light_install_predicts_and_measures_and_says_what_training_needs():
    assert LIGHT < ALL and not any("torch" in name for name in LIGHT)
    save_image(Path("a.jpg"), PHOTO)
    done = in_the_light_install(
        "predict a.jpg --out found --format labelme", "measure found/labelme --out again", "train"
    )
    assert table("found/walls.csv")[0]["windows"] == table("again/walls.csv")[0]["windows"] != "0"
    assert done.stderr.splitlines()[-1].endswith("run pip install .")
    assert "Traceback" not in done.stderr
