import os
import re
import subprocess
from pathlib import Path

import pytest
import torch
from helpers import TINY_DENSE, TRAIN, metrics, refusal
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment

from facade.errors import FacadeError
from facade.training.config import RunConfig, checked, composed
from facade.training.hardware import free_gpu, hardware_options


@pytest.mark.parametrize(("launcher", "workers"), [("gpus", 1), ("submitit_local", 0)])
def test_a_launcher_runs_the_jobs(launcher, workers):
    options = [f"hydra/launcher={launcher}", f"workers={workers}", "trainer.limit_val_batches=0"]
    command = [*TRAIN, "-m", *TINY_DENSE, *options, "hydra.sweep.dir=sweep"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert metrics("sweep/0")["train/steps"] == 2


def test_each_slurm_job_asks_for_its_own_devices(monkeypatch, capsys):
    slurm = {"sbatch": 'cp "$1" "asked-$$"; echo job $$', "srun": "", "sacct": "echo 'JobID|State'"}
    for name, script in slurm.items():
        Path(name).write_text(f"#!/bin/sh\n{script}")
        Path(name).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    monkeypatch.setattr("submitit.core.core.Job.wait", lambda _: None)  # as if they were cancelled
    monkeypatch.setattr("submitit.core.core.Job._results_timeout_s", 0)
    sweep = [
        "-m",
        "hydra/launcher=slurm",
        "trainer.devices=2,auto,[0,1,2]",
        "hydra.sweep.dir=sweep",
    ]
    assert "its log is in" in refusal(capsys, "train", *sweep)
    asked = [
        re.findall(r"--(?:gpus|ntasks)-per-node=(\d)", path.read_text())
        for path in Path().glob("asked-*")
    ]
    assert sorted(asked) == [["1", "1"], ["2", "2"], ["3", "3"]]


def chosen(monkeypatch, gpus, slurm_tasks, devices):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    if slurm_tasks:
        monkeypatch.setenv("SLURM_NTASKS", str(slurm_tasks))
        monkeypatch.setenv("SLURM_NTASKS_PER_NODE", str(slurm_tasks))
    config = checked(RunConfig, composed(f"trainer.devices={devices}", "trainer.precision=32"))
    options = hardware_options(config.trainer)
    return options["strategy"], type(options["plugins"][0])


@pytest.mark.parametrize(
    ("gpus", "slurm_tasks", "devices", "strategy"),
    [
        (0, None, "auto", "auto"),
        (1, None, "auto", "auto"),
        (2, None, "[1]", "auto"),
        (2, None, "auto", "ddp_spawn"),
        (2, 1, "2", "ddp_spawn"),
        (2, 2, "2", "ddp"),
        (2, 2, "auto", "ddp"),
    ],
)
def test_who_starts_the_processes(gpus, slurm_tasks, devices, strategy, monkeypatch):
    ranks_from = SLURMEnvironment if strategy == "ddp" else LightningEnvironment
    assert chosen(monkeypatch, gpus, slurm_tasks, devices) == (strategy, ranks_from)


def test_tasks_that_do_not_match_the_devices_are_refused(monkeypatch):
    with pytest.raises(FacadeError, match="3 tasks for 2 devices"):
        chosen(monkeypatch, 2, 3, 2)


def test_jobs_side_by_side_get_different_gpus(tmp_path):
    with free_gpu(tmp_path, 2) as first:
        with free_gpu(tmp_path, 2) as second:
            assert (first, second) == (0, 1)
        with free_gpu(tmp_path, 2) as third:
            assert third == 1
