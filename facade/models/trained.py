"""A network with its description, which predicts in PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from facade.models.description import Description
from facade.models.model import Model
from facade.models.network import Network
from facade.models.precision import runs_in_bfloat16
from facade.models.steps import View
from facade.structures import Array, Prediction, Size

GPU_BATCH = 8


@dataclass(frozen=True)
class TrainedNetwork(Model):
    network: Network
    description: Description

    @property
    def batch_size(self) -> int:
        return 1 if self._weight.is_cpu or self.network.decodes_with_layers else GPU_BATCH

    def predict_all(self, photos: Sequence[Array], min_score: float = 0) -> list[Prediction]:
        """Photos of one size go through the layers together, and the host waits once for them."""
        if self.network.decodes_with_layers:
            return super().predict_all(photos, min_score)
        found: dict[int, Prediction] = {}
        for size in {Size(*photo.shape[:2]) for photo in photos}:
            alike = {n: photo for n, photo in enumerate(photos) if photo.shape[:2] == size}
            view = self.description.view(size, min_score=min_score)
            found.update(zip(alike, self._together([*alike.values()], view), strict=True))
        return [found[number] for number in range(len(photos))]

    def _predict(self, photo: Array, view: View) -> Prediction:
        return self._together([photo], view)[0]

    @torch.inference_mode()
    def _together(self, photos: Sequence[Array], view: View) -> list[Prediction]:
        with torch.autocast("cpu", enabled=runs_in_bfloat16(self._weight)):
            outputs = self.network(**self.inputs(photos, view))
            if not isinstance(outputs, dict):
                return [self.network.decode(outputs, view)]
        shares = {k: np.split(x.float().cpu().numpy(), len(photos)) for k, x in outputs.items()}
        return [
            self.network.decode({name: parts[number] for name, parts in shares.items()}, view)
            for number in range(len(photos))
        ]

    def inputs(self, photos: Sequence[Array], view: View) -> dict[str, Tensor]:
        """The arguments of `forward`, each (B, 3, H, W), on the network's device."""
        inputs = [self.network.inputs(photo, view) for photo in photos]
        stacked = {name: np.concatenate([each[name] for each in inputs]) for name in inputs[0]}
        return {
            name: torch.from_numpy(pixels).to(self._weight.device).permute(0, 3, 1, 2)
            for name, pixels in stacked.items()
        }

    @property
    def _weight(self) -> Tensor:
        return next(self.network.parameters())
