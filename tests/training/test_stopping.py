"""A run that is stopped, however and whenever, goes on to the weights of an unbroken one."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
import torch
from helpers import TINY, TRAIN, facade, metrics

from facade.data.streams import TrainingStream
from facade.training.module import Learner

# DeepWindows draws random numbers in each step.
OPTIONS = ["model=deepwindows", "model.backbone=test_efficientnet", "augment.crop=64", *TINY]
OPTIONS += ["relations=nr1", "data.limit=1", "trainer.max_steps=8", "trainer.val_check_interval=3"]


def weights(folder):
    """The best, and the last."""
    last = torch.load(Path(folder, "checkpoints/last.ckpt"), weights_only=True)["state_dict"]
    best = Path(folder, "model.safetensors").read_bytes()
    return hash((best, *(value.numpy().tobytes() for value in last.values())))


def steps_saved(folder):
    return torch.load(Path(folder, "checkpoints/last.ckpt"), weights_only=True)["global_step"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert facade("train", *OPTIONS, f"hydra.run.dir={folder}") == 0
    return weights(folder)


def signalled(number, step, *options):
    """Train in this process, with a signal in the middle of a step."""

    def send(learner, _):
        if learner.global_step + 1 == step:
            signal.raise_signal(number)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Learner, "on_before_backward", send)
        return facade("train", *OPTIONS, *options)


def test_a_killed_run_resumes(unbroken):
    command = [*TRAIN, *OPTIONS, "trainer.checkpoint_seconds=0", "hydra.run.dir=run"]
    with subprocess.Popen(command) as process:
        while not Path("run/checkpoints/last.ckpt").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert steps_saved("run") < 8
    assert facade("train", "resume=run") == 0
    assert weights("run") == unbroken


@pytest.mark.parametrize("step", [3, 8], ids=["before val", "last"])
def test_sigterm_saves_and_says_how_to_resume(step, unbroken, capsys):
    assert signalled(signal.SIGTERM, step, "hydra.run.dir=run") == 143
    assert f"continue with resume={Path.cwd() / 'run'}" in capsys.readouterr().err
    assert steps_saved("run") == step and not Path("run/metrics.json").exists()
    assert facade("train", "resume=run") == 0
    assert weights("run") == unbroken


def test_a_signal_that_also_ends_the_loader_saves_too(unbroken, monkeypatch):
    draw = TrainingStream.__getitem__

    def die_before_step_5(stream, number):
        if number == 8:
            signal.raise_signal(signal.SIGTERM)
            raise RuntimeError("DataLoader worker exited unexpectedly")
        return draw(stream, number)

    with monkeypatch.context() as patch:
        patch.setattr(TrainingStream, "__getitem__", die_before_step_5)
        assert facade("train", *OPTIONS, "hydra.run.dir=run") == 143
    assert facade("train", "resume=run") == 0
    assert weights("run") == unbroken


def test_a_signal_ends_a_whole_sweep():
    assert signalled(signal.SIGTERM, 1, "-m", "seed=0,1", "hydra.sweep.dir=sweep") == 143
    assert not Path("sweep/1").exists()


@pytest.mark.parametrize("folder", [[], ["hydra.run.dir=runs/named"]], ids=["dated", "named"])
def test_a_slurm_job_requeues_itself_at_its_limit_and_resumes(folder, unbroken, monkeypatch):
    Path("scontrol").write_text('#!/bin/sh\necho "$@" > requeued')
    Path("scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    monkeypatch.setenv("SLURM_JOB_ID", "77")
    assert signalled(signal.SIGUSR1, 5, *folder) == 128 + signal.SIGUSR1
    assert Path("requeued").read_text() == "requeue 77\n"

    monkeypatch.setenv("SLURM_RESTART_COUNT", "1")
    assert signalled(signal.SIGUSR1, 5, *folder) == 0  # that step is not taken again
    (run,) = Path("runs").iterdir()
    assert metrics(run)["train/steps"] == 8 and weights(run) == unbroken
