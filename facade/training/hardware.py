"""Fitting a run to its machine: precision, processes and memory."""

import itertools
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from pytorch_lightning.plugins.environments import (
    ClusterEnvironment,
    LightningEnvironment,
    SLURMEnvironment,
    TorchElasticEnvironment,
)

from facade.errors import FacadeError
from facade.models.precision import allows_16_bits, cpu_uses_bfloat16
from facade.training.config import TrainerConfig

UNUSED = "_find_unused_parameters_true"  # ends the name of a strategy


def hardware_options(config: TrainerConfig) -> dict[str, Any]:
    """The Trainer's arguments for precision and processes."""
    on_cuda = config.accelerator in ("auto", "gpu", "cuda") and torch.cuda.is_available()
    devices, nodes = config.devices, config.num_nodes
    slurm_tasks = int(os.environ["SLURM_NTASKS"]) if SLURMEnvironment.detect() else 1
    if devices in ("auto", -1):
        present = torch.cuda.device_count() if on_cuda else 1
        devices = max(slurm_tasks // nodes, 1) if slurm_tasks > 1 else present
    processes = nodes * (len(devices) if isinstance(devices, list) else int(devices))

    environment: ClusterEnvironment = LightningEnvironment()
    # Left to start its own processes, `ddp` runs the command line, and so a whole sweep, again.
    strategy = "ddp_spawn" if processes > 1 else "auto"
    if TorchElasticEnvironment.detect():
        devices = int(os.environ["LOCAL_WORLD_SIZE"])
        nodes = int(os.environ["WORLD_SIZE"]) // devices
        environment, strategy = TorchElasticEnvironment(), "ddp"
    elif slurm_tasks > 1 and processes > 1:
        if slurm_tasks != processes:
            raise FacadeError(
                f"Slurm runs {slurm_tasks} tasks for {processes} devices; ask for a task for "
                "each device, or for one task in all"
            )
        environment, strategy = SLURMEnvironment(auto_requeue=False), "ddp"
    if strategy != "auto" and config.strategy.endswith(UNUSED):
        strategy += UNUSED
    if config.sync_batchnorm and strategy != "auto" and not on_cuda:
        raise FacadeError("trainer.sync_batchnorm works on GPUs only")
    return {
        "devices": devices,
        "num_nodes": nodes,
        "strategy": strategy,
        "precision": _best_precision(on_cuda) if config.precision == "auto" else config.precision,
        "plugins": [environment],
    }


def _best_precision(on_cuda: bool) -> str:
    if not allows_16_bits():
        return "32-true"
    if not on_cuda:
        return "bf16-mixed" if cpu_uses_bfloat16() else "32-true"
    return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"


def allow_child_processes() -> None:
    """joblib's workers have a way of their own to start processes, which torch cannot use."""
    if multiprocessing.get_start_method(allow_none=True) == "loky":
        multiprocessing.set_start_method(None, force=True)


@contextmanager
def free_gpu(folder: Path, count: int) -> Iterator[int]:
    """The number of a GPU that no other job of the sweep in `folder` holds, once there is one."""
    for number in itertools.cycle(range(count)):
        try:
            held = FileLock(folder / f".gpu{number}.lock").acquire(timeout=0.2)
        except Timeout:
            continue
        with held:
            yield number
        return
