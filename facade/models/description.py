"""What a weights file says of itself: how to build its network, and how to feed it."""

import json
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from facade.errors import FacadeError
from facade.images import Resizing
from facade.models.dense.steps import DenseSteps
from facade.models.steps import View
from facade.structures import Size

if TYPE_CHECKING:
    from facade.models.network import Network

FORMAT_VERSION = 1
DESCRIPTION_KEY = "facade"  # in the metadata, also of exports

# A file picks from this table; it can never name code of its own.
ARCHITECTURES = {
    "mask_rcnn": ("facade.models.deepwindows.network", "DeepWindows"),
    "patch_convnet": ("facade.models.patch_convnet", "PatchConvNet"),
    "dense": ("facade.models.dense.network", "Dense"),
}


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

    @property
    def network_class(self) -> type[Any]:
        module, name = ARCHITECTURES[self.architecture]
        return getattr(import_module(module), name)

    @property
    def steps(self) -> type[Any]:
        """The network's class, or a base of it that does without PyTorch."""
        return DenseSteps if self.architecture == "dense" else self.network_class

    def build(self, pretrained: bool = False) -> Network:
        return self.network_class.create(self.classes, self.regions, pretrained, **self.options)

    def view(self, photo_size: Size, scale: float | None = None, min_score: float = 0) -> View:
        """By default the whole photo is seen at the size that the network was trained for."""
        scale = scale or self.resizing.scale(photo_size)
        classes, regions = tuple(self.classes), tuple(self.regions)
        return View(photo_size, scale, min_score, classes, regions, self.options)

    def to_json(self) -> str:
        return json.dumps({"format_version": FORMAT_VERSION} | asdict(self))

    @classmethod
    def from_json(cls, text: str, source: Path) -> Self:
        fields = json.loads(text)
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise FacadeError(
                f"{source} is in weights format {version}, and this version of facade reads up "
                f"to {FORMAT_VERSION}; upgrade facade"
            )
        if fields["architecture"] not in ARCHITECTURES:
            raise FacadeError(
                f"{source}: unknown architecture {fields['architecture']}; a class of your own "
                "loads only once you name it, with --network, model._target_= or allow_network()"
            )
        return cls(**fields | {"resizing": Resizing(**fields["resizing"])})
