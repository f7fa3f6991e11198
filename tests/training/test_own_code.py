"""The manual's example, as it is written there."""

import csv
import re
import sys
from pathlib import Path

import pytest
from helpers import facade, metrics, refusal

from facade.models.description import ARCHITECTURES

MANUAL = (Path(__file__).parents[2] / "docs/extending.md").read_text()
BRIEF = ["trainer.max_steps=2", "data.limit=1", "resizing.side=64", "trainer.accelerator=cpu"]
TRAIN = ["train", "--config-dir", "mine", "model=tiny", *BRIEF]


def forget_the_class():
    """As in a new process."""
    ARCHITECTURES.pop("tiny.Tiny", None)
    sys.modules.pop("tiny", None)


@pytest.fixture(autouse=True)
def example(monkeypatch):
    for name, text in re.findall(r"`(mine/\S+)`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    forget_the_class()


def test_from_a_new_network_to_its_row_in_a_report():
    train, report, evaluate = map(str.split, re.findall(r"^    facade (.*)", MANUAL, re.MULTILINE))
    assert facade(*train, *BRIEF) == facade(*report) == 0
    with Path("runs/tiny/report/table.csv").open() as file:
        narrow, wide, *_ = csv.DictReader(file)
    assert (narrow["variant"], wide["variant"]) == ("width=8", "width=32")
    forget_the_class()
    assert facade(*evaluate, "hydra.run.dir=again") == 0
    assert 100 * metrics("again")["test/f1"] == pytest.approx(float(narrow["f1"]), abs=1e-3)


def test_a_file_never_chooses_code_to_run(capsys):
    assert facade(*TRAIN, "hydra.run.dir=run") == 0
    forget_the_class()
    assert "tiny.Tiny" in refusal(capsys, "evaluate", "run")
    assert "only if you name it" in refusal(capsys, "train", "resume=run")
    assert "tiny" not in sys.modules
    assert facade(*TRAIN, "resume=run", "trainer.max_steps=3") == 0
    assert metrics("run")["train/steps"] == 3


def test_a_logger_of_ones_own():
    Path("mine/logger").mkdir()
    Path("mine/logger/mine.yaml").write_text(
        "_target_: pytorch_lightning.loggers.CSVLogger\n"
        "save_dir: ${hydra:runtime.output_dir}\nname: curves\n"
    )
    assert facade(*TRAIN, "logger=mine", "hydra.run.dir=run") == 0
    assert "test/f1" in Path("run/curves/version_0/metrics.csv").read_text()
