"""What every network offers."""

import inspect
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Protocol, Self

import torch
from torch import Tensor, nn

from facade.batches import Batch
from facade.errors import FacadeError
from facade.models.folding import fold_batch_norms
from facade.models.steps import Steps

IMAGENET_MEAN, IMAGENET_STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)


class FeatureStore(Protocol):
    def get(self, key: str) -> Tensor | None: ...
    def put(self, key: str, features: Tensor) -> None: ...


class Network(Steps, nn.Module):
    """A photo goes through `inputs`, `forward` and `decode`; a batch, `forward` and `losses`.

    Where `forward` gives a dict of tensors and `decode` is a static method, the layers can be
    exported and run in another engine.
    """

    side_multiple: ClassVar[int] = 1  # of a batch's height and width
    inherited_options: ClassVar[tuple[str, ...]] = ()  # where null, they are as in init_from
    overview_side: int | None = None  # of the whole photo, where that is seen beside each crop

    @classmethod
    def create(cls, *arguments: Any, **options: Any) -> Self:
        return cls(*arguments, **options).to(memory_format=torch.channels_last)

    @property
    def decodes_with_layers(self) -> bool:
        """As a second stage does. Then it takes one photo at a time, and cannot be exported."""
        return inspect.ismethod(self.decode)

    def losses(self, outputs: Any, batch: Batch) -> dict[str, Tensor]:
        raise NotImplementedError

    def batch_losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.losses(self(batch.images), batch)

    def output_layers(self) -> dict[str, Sequence[str]]:
        """Each layer with a block of rows for each class, and those classes' names in order."""
        return {}

    def adapted(self, name: str, trained: Tensor) -> Tensor:
        """A tensor from a network with other options, made to fit this one if it can be."""
        return trained

    def rate_group(self, parameter_name: str) -> str:
        """`backbone`, `walls` or `other`, each of which the schedule gives a learning rate."""
        return "backbone" if parameter_name.startswith("backbone.") else "other"

    def learn_only(self, parts: Collection[str]) -> None:
        """Freeze all but the parts that `learn` lists."""
        if set(parts) != {"objects"}:
            raise FacadeError(
                "for this model, `learn` lists objects alone or, for Mask R-CNN, box_head"
            )

    def prepare_to_predict(self) -> None:
        """Trade the ability to learn for speed."""
        fold_batch_norms(self)

    def keep_features_in(self, store: FeatureStore) -> None:
        """Offers a place for what frozen layers compute, so that they need do it only once."""


def normalised(images: Tensor) -> Tensor:
    """(B, 3, H, W) values from 0 to 255 as ImageNet networks expect them."""
    # A row at a time, since a loop over three channels is slow.
    width = images.shape[3]
    mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD], device=images.device).repeat(1, width)
    rows = images.permute(0, 2, 3, 1).flatten(2).float()
    return ((rows - mean) / std).unflatten(2, (width, 3)).permute(0, 3, 1, 2)
