"""What predicts: a network with its description, or an export of one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from facade.classes import OBJECT_CLASSES, connected_objects
from facade.models.description import Description
from facade.models.network import Network, View
from facade.structures import Array, Instances, Prediction, Size


class TrainedModel(ABC):
    description: Description

    @torch.inference_mode()
    def predict(self, photo: Array, scale: float | None = None, min_score: float = 0) -> Prediction:
        """Look at an (H, W, 3) photo at a scale, and answer in the photo's own pixels."""
        return self._predict(photo, self.description.view(Size(*photo.shape[:2]), scale, min_score))

    @abstractmethod
    def _predict(self, photo: Array, view: View) -> Prediction: ...

    @property
    def regions(self) -> tuple[str, ...]:
        """The classes of its class map, if it gives one."""
        return (
            tuple(self.description.regions) if self.description.network_class.maps_regions else ()
        )

    @property
    def finds_objects(self) -> bool:
        return self.description.network_class.finds_objects

    @property
    def finds_walls(self) -> bool:
        overview = self.description.options.get("overview")
        return bool(overview and overview["wall_width"])

    @property
    def object_classes(self) -> list[str]:
        if self.finds_objects:
            return list(self.description.classes)
        return [name for name in OBJECT_CLASSES if name in self.regions]

    def objects(self, prediction: Prediction) -> Instances:
        """For a model that gives a class map alone, the map's connected regions."""
        if prediction.instances is not None:
            return prediction.instances
        assert prediction.class_map
        return connected_objects(prediction.class_map)


@dataclass(frozen=True)
class TrainedNetwork(TrainedModel):
    network: Network
    description: Description

    def _predict(self, photo: Array, view: View) -> Prediction:
        return self.network.decode(self.network(**self.inputs(photo, view)), view)

    def inputs(self, photo: Array, view: View) -> dict[str, Tensor]:
        """The arguments of `forward`, each (B, 3, H, W), on the network's device."""
        device = next(self.network.parameters()).device
        return {
            name: torch.from_numpy(pixels).to(device).permute(0, 3, 1, 2)
            for name, pixels in self.network.inputs(photo, view).items()
        }
