"""Weights files: safetensors whose metadata says how to build and feed the network."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.nn.modules.module import register_module_parameter_registration_hook

from facade.errors import FacadeError
from facade.files import write_bytes
from facade.models.description import ARCHITECTURES, DESCRIPTION_KEY, Description
from facade.models.network import Network
from facade.models.packing import packed, unpacked
from facade.models.trained import TrainedNetwork

FILE_NAME = "model.safetensors"
NAMED = {name: Path(__file__).with_name(f"{name}.safetensors") for name in ("shipped", "fast")}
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
    tensors = packed(model.network.state_dict(), bits)
    write_bytes(path, save(tensors, {DESCRIPTION_KEY: model.description.to_json()}))


def weights_path(weights: str | Path) -> Path:
    """A weights file, given as itself, as its run's folder or by name."""
    path = NAMED.get(str(weights)) or Path(weights).expanduser()
    if path.is_dir():
        inside = [path / name for name in (FILE_NAME, "model.onnx", "model.xml")]
        path = next(filter(Path.exists, inside), inside[0])
    if not path.is_file():
        raise FacadeError(f"{path}: no such weights file")
    return path


def load_weights(weights: str | Path) -> TrainedNetwork:
    path = weights_path(weights)
    try:
        with safe_open(path, "pt") as file:
            description = Description.from_json(file.metadata()[DESCRIPTION_KEY], path)
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
        with _at_most(SPARE_VALUES + 2 * sum(map(_cost, tensors.values()))):
            network = description.build()
        network.load_state_dict(unpacked(tensors))
    except (SafetensorError, OSError) as error:
        raise FacadeError(f"{path}: cut short, or not a safetensors file ({error})") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError) as e:
        raise FacadeError(f"{path}: not weights that facade wrote") from e
    return TrainedNetwork(network.eval(), description)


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
