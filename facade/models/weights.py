"""Weights files: safetensors whose metadata says how to build and feed the network."""

import inspect
import json
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from facade.classes import OBJECT_CLASSES, connected_objects
from facade.errors import FacadeError
from facade.files import replacing
from facade.images import Resizing
from facade.models.network import Network
from facade.structures import Array, Instances, Prediction, Size

FORMAT_VERSION = 1
DESCRIPTION_KEY = "facade"  # in the metadata, also of exports
FILE_NAME = "model.safetensors"
SHIPPED = Path(__file__).with_name("shipped.safetensors")

# A file picks from this table; it can never name code of its own.
ARCHITECTURES = {"mask_rcnn": "DeepWindows", "patch_convnet": "PatchConvNet", "dense": "Dense"}


def _network_class(architecture: str) -> type[Any]:
    return getattr(import_module(f"facade.models.{architecture}"), ARCHITECTURES[architecture])


@dataclass(frozen=True)
class Description:
    architecture: str
    options: dict[str, Any]  # the network's own arguments
    classes: list[str]
    regions: list[str]
    resizing: Resizing
    data: dict[str, Any]  # the data config that it was trained with, less any path
    split: str
    min_score: float = 0.5  # the threshold with the best F1 on val, where there was a val

    def build(self, pretrained: bool = False) -> Network:
        network = _network_class(self.architecture)
        built = network(self.classes, self.regions, pretrained, **self.options)
        return built.to(memory_format=torch.channels_last)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION} | asdict(self))

    @classmethod
    def from_json(cls, text: str, source: Path) -> Description:
        fields = json.loads(text)
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise FacadeError(
                f"{source} is in weights format {version}, and this version of facade reads up "
                f"to {FORMAT_VERSION}; upgrade facade"
            )
        if fields["architecture"] not in ARCHITECTURES:
            raise FacadeError(f"{source}: unknown architecture {fields['architecture']}")
        known = inspect.signature(_network_class(fields["architecture"])).parameters
        if unknown := sorted(set(fields["options"]) - set(known)):
            raise FacadeError(f"{source} has the unknown option {unknown[0]}; upgrade facade")
        return cls(**fields | {"resizing": Resizing(**fields["resizing"])})


@dataclass(frozen=True)
class Model:
    """A network with its description."""

    network: Network
    description: Description

    @torch.inference_mode()
    def predict(self, photo: Array, scale: float | None = None, min_score: float = 0) -> Prediction:
        """By default the whole photo is seen at the size that the network was trained for."""
        return self.network.predict(
            photo, scale or self.description.resizing.scale(Size(*photo.shape[:2])), min_score
        )

    @property
    def object_classes(self) -> list[str]:
        return list(self.network.classes) or [
            c for c in OBJECT_CLASSES if c in self.network.regions
        ]

    def objects(self, prediction: Prediction) -> Instances:
        """For a model that gives a class map alone, the map's connected regions."""
        if prediction.instances is not None:
            return prediction.instances
        assert prediction.class_map
        return connected_objects(prediction.class_map)


def save_weights(model: Model, path: Path) -> None:
    tensors = {name: value.contiguous() for name, value in model.network.state_dict().items()}
    with replacing(path) as partial:
        partial.write_bytes(save(tensors, {DESCRIPTION_KEY: model.description.to_json()}))


def weights_path(weights: str | Path) -> Path:
    """A weights file, given as itself, as its run's folder or as `shipped`."""
    path = SHIPPED if str(weights) == "shipped" else Path(weights).expanduser()
    if path.is_dir():
        inside = [path / name for name in (FILE_NAME, "model.onnx", "model.xml")]
        path = next(filter(Path.exists, inside), inside[0])
    if not path.is_file():
        raise FacadeError(f"{path}: no such weights file")
    return path


def load_weights(weights: str | Path) -> Model:
    path = weights_path(weights)
    try:
        with safe_open(path, "pt") as file:
            description = Description.from_json(file.metadata()[DESCRIPTION_KEY], path)
            network = description.build()
            network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    except (SafetensorError, OSError) as error:
        raise FacadeError(f"{path}: cut short, or not a safetensors file ({error})") from error
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise FacadeError(f"{path}: not weights that facade wrote") from error
    return Model(network.eval(), description)
