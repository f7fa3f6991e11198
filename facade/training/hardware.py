"""Fitting a run to its machine: precision, strategy and memory."""

import ctypes
import itertools
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from lightning_fabric.plugins.environments import SLURMEnvironment, TorchElasticEnvironment


def hardware_options(options: dict[str, Any]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    if options["precision"] == "auto":
        chosen["precision"] = "32-true"
        if options["accelerator"] in ("auto", "gpu", "cuda") and torch.cuda.is_available():
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            chosen["precision"] = "bf16-mixed" if native else "16-mixed"
    if TorchElasticEnvironment.detect():  # torchrun has started the processes already
        devices = int(os.environ["LOCAL_WORLD_SIZE"])
        chosen |= {"devices": devices, "num_nodes": int(os.environ["WORLD_SIZE"]) // devices}
    options = options | chosen
    if options["strategy"] in ("auto", "ddp") and (options["devices"], options["num_nodes"]) != (
        1,
        1,
    ):
        # Left to start its own processes, `ddp` runs the command line, and so a whole sweep, again.
        tasks = SLURMEnvironment.detect() and int(os.environ["SLURM_NTASKS"]) > 1
        chosen["strategy"] = "ddp" if tasks or TorchElasticEnvironment.detect() else "ddp_spawn"
    return chosen


def keep_freed_memory() -> None:
    """glibc hands large tensors back to the system after each step, and pays to get them again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for parameter in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(parameter, 2**30)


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
