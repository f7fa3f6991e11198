"""Weights or an export, on a device and ready to predict."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from facade.deploy.exported import load_exported, load_named
from facade.errors import FacadeError
from facade.memory import keep_freed_memory
from facade.models.model import Model
from facade.models.weights_file import NAMED, SUFFIXES, weights_path

KEPT_MEGABYTES = 192  # about what one photo takes


def load_model(weights: str | Path, device: str = "auto") -> Model:
    """`device` is auto, for a CUDA GPU where there is one, or a name such as cpu or cuda:1."""
    keep_freed_memory(KEPT_MEGABYTES)
    path, device = weights_path(weights), device.lower()
    if path.suffix.lower() in SUFFIXES.values():
        if device not in ("auto", "cpu"):
            raise FacadeError(f"exported models run on the cpu, not on {device}")
        return load_exported(path)
    if device == "auto":
        device = "cuda" if _has_cuda() else "cpu"
    if device == "cpu" and path in NAMED.values():
        return load_named(path)

    from facade.deploy.devices import load_on_device  # late, since it imports PyTorch

    return load_on_device(path, device)


def _has_cuda() -> bool:
    """PyTorch takes seconds to import, so it is asked only where NVIDIA's driver is installed."""
    if not (shutil.which("nvidia-smi") and find_spec("torch")):
        return False
    import torch

    return torch.cuda.is_available()
