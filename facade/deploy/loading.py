"""Weights or an export, on a device and ready to predict."""

from pathlib import Path

import torch

from facade.deploy.exported import SUFFIXES, load_exported
from facade.errors import FacadeError
from facade.memory import keep_freed_memory
from facade.models.trained import TrainedModel
from facade.models.weights import load_weights, weights_path

KEPT_MEGABYTES = 192  # about what one photo takes


def load_model(weights: str | Path, device: str = "auto") -> TrainedModel:
    """`device` is auto, for a CUDA GPU where there is one, or a name such as cpu or cuda:1."""
    keep_freed_memory(KEPT_MEGABYTES)
    path = weights_path(weights)
    if path.suffix.lower() in SUFFIXES.values():
        if device.lower() not in ("auto", "cpu"):
            raise FacadeError(f"exported models run on the cpu, not on {device}")
        return load_exported(path)
    chosen = _available_device(device.lower())
    model = load_weights(path)
    model.network.to(chosen).prepare_to_predict()
    return model


def _available_device(name: str) -> str:
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    available = ["cpu"]
    if accelerator := torch.accelerator.current_accelerator(check_available=True):
        numbers = range(torch.accelerator.device_count())
        available += [accelerator.type, *(f"{accelerator.type}:{number}" for number in numbers)]
    if name not in available:
        raise FacadeError(f"this machine has no device {name}; it has {', '.join(available)}")
    return name
