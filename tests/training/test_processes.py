"""Runs that need processes of their own: distributed ones, and sweeps."""

import os
import subprocess
from pathlib import Path

import pytest
import torch
from helpers import TINY, TINY_DENSE, TRAIN, facade, metrics, python
from safetensors.torch import load_file

from facade.errors import FacadeError
from facade.training.config import composed
from facade.training.jobs import check_earlier_stage


def test_two_processes_run_each_job_once_and_score_five_photos_as_one_does(monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "32")  # in 16 bits, folding the norms would show
    options = ["-m", "relations=nr1,nr8", *TINY, "augment.crop=64", "data.limit=5"]
    options += ["trainer.devices=2", "hydra.sweep.dir=sweep"]
    one_task = os.environ | {"SLURM_NTASKS": "1", "SLURM_PROCID": "0", "SLURM_LOCALID": "0"}
    done = subprocess.run(
        [*TRAIN, *options], env=one_task, capture_output=True, text=True, timeout=300, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Weights and scores") == 2
    facade("evaluate", "sweep/0", "part=val", "hydra.run.dir=val")
    header, *rows = (
        line.split(",") for line in Path("sweep/0/logs/version_0/metrics.csv").read_text().split()
    )
    (logged,) = [row[header.index("val/f1")] for row in rows if row[header.index("val/f1")]]
    assert float(logged) == pytest.approx(metrics("val")["val/f1"], abs=1e-4)


BARE_WALLS_ON_ONE_PROCESS = """
import os
from dataclasses import replace
from safetensors.torch import save_file
from facade.data.streams import TrainingStream
from facade.training.launch import main
from facade.training.module import Learner

rank, draw = os.environ["RANK"], TrainingStream.__getitem__

def bare(stream, number):
    sample = draw(stream, number)
    return replace(sample, instances=sample.instances[:0])

def save(learner):
    save_file({n: p.contiguous() for n, p in learner.network.named_parameters()}, rank)

TrainingStream.__getitem__ = bare if rank == "1" else draw
Learner.on_train_end = save
main()
"""


def test_torchrun_gives_one_run_and_equal_replicas_though_one_sees_no_window():
    Path("script.py").write_text(BARE_WALLS_ON_ONE_PROCESS)
    torchrun = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1"]
    options = ["model=deepwindows", "augment.crop=96", *TINY, "hydra.run.dir=run"]
    command = [TRAIN[0], *torchrun, "script.py", *options]
    assert subprocess.check_output(command, text=True, timeout=300).count("Weights and scores") == 1
    first, second = load_file("0"), load_file("1")
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert second["roi_heads.mask_predictor.mask_fcn_logits.bias"].any()  # it starts at 0


def test_a_sweep_goes_past_a_failed_job_and_skips_finished_ones(capsys):
    sweep = ["train", "-m", *TINY_DENSE, "hydra.sweep.dir=sweep"]
    assert facade(*sweep, "seed=-1,1") == 1
    finished = Path("sweep/1/metrics.json").stat().st_mtime_ns
    assert facade(*sweep, "seed=1,2") == 0
    assert Path("sweep/1/metrics.json").stat().st_mtime_ns == finished
    assert len(list(Path("sweep").glob("*/metrics.json"))) == 2


def test_a_stage_never_starts_from_unfinished_or_outdated_weights(tmp_path):
    config = composed(f"init_from='{tmp_path / '0'}'")
    (tmp_path / "0").mkdir()
    with pytest.raises(FacadeError, match="has not finished"):
        check_earlier_stage(config, tmp_path)
    (tmp_path / "0/metrics.json").touch()
    check_earlier_stage(config, tmp_path)
    (tmp_path / "0_1").mkdir()
    with pytest.raises(FacadeError, match="other settings"):
        check_earlier_stage(config, tmp_path)


def test_importing_the_training_code_contacts_nobody():
    code = """
import os, sys
os.environ.pop("NO_ALBUMENTATIONS_UPDATE", None)
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event)
        raise OSError("no network")
sys.addaudithook(forbid)
import facade.training.run, wandb
"""
    assert python(code) == ""
