"""Weights that run in PyTorch, on a CPU or a GPU."""

from pathlib import Path

import torch

from facade.errors import FacadeError
from facade.models.model import Model
from facade.models.weights import load_weights


def load_on_device(path: Path, device: str) -> Model:
    if device not in (available := _available_devices()):
        raise FacadeError(f"this machine has no device {device}; it has {', '.join(available)}")
    model = load_weights(path)
    model.network.to(device).prepare_to_predict()
    return model


def _available_devices() -> list[str]:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if not accelerator:
        return ["cpu"]
    numbered = (f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count()))
    return ["cpu", accelerator.type, *numbered]
