"""From a network to a weights file, and back."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.modules.module import register_module_parameter_registration_hook

from facade.errors import FacadeError
from facade.models.description import ARCHITECTURES
from facade.models.network import Network
from facade.models.trained import TrainedNetwork
from facade.models.weights_file import blaming, read_weights, weights_path, write_weights

SPARE_VALUES = 60_000_000  # that a network may hold beyond its file: a hub backbone, pruned heads
LEAST_VALUES = 10_000  # that a tensor counts for, so that countless tiny ones are refused too


def allow_network(target: str) -> None:
    """Let weights of the user's own class, named as `module.Class`, be built and loaded."""
    module, _, name = target.rpartition(".")
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise FacadeError(f"{target} cannot be imported ({error})") from error
    if not (isinstance(found, type) and issubclass(found, Network)):
        raise FacadeError(f"{target} is not a subclass of facade.models.network.Network")
    ARCHITECTURES[target] = module, name


def save_weights(model: TrainedNetwork, path: Path, bits: int = 32) -> None:
    tensors = {name: x.numpy(force=True) for name, x in model.network.state_dict().items()}
    write_weights(path, model.description, tensors, bits)


def load_weights(weights: str | Path) -> TrainedNetwork:
    path = weights_path(weights)
    _import_timm_without_wandb()
    description, arrays = read_weights(path)
    with blaming(path):
        known = inspect.signature(description.network_class).parameters
        if unknown := sorted(set(description.options) - set(known)):
            raise FacadeError(f"{path} has the unknown option {unknown[0]}; upgrade facade")
        tensors = {name: torch.from_numpy(values) for name, values in arrays.items()}
        with _at_most(SPARE_VALUES + 2 * sum(map(_cost, tensors.values()))):
            network = description.build()
        network.load_state_dict(tensors)
    return TrainedNetwork(network.eval(), description)


def _import_timm_without_wandb() -> None:
    """timm imports it, if it can, for a script of its own. That costs a second."""
    if "wandb" not in sys.modules:
        sys.modules["wandb"] = None  # type: ignore[assignment]
        try:
            import_module("timm")
        finally:
            del sys.modules["wandb"]


def _cost(tensor: Tensor) -> int:
    return max(tensor.numel(), LEAST_VALUES)


@contextmanager
def _at_most(values: int) -> Iterator[None]:
    """Stop building a network that outgrows its file, before the new layer's memory is filled."""

    def count(_module: Any, _name: str, parameter: Tensor) -> None:
        nonlocal values
        values -= _cost(parameter)
        if values < 0:
            raise ValueError("the network is larger than its file")

    with register_module_parameter_registration_hook(count):
        yield
