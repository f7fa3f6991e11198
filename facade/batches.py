"""Samples as tensors.

B photos, C object classes, R region classes, N objects in one photo, H x W pixels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from facade.classes import nearest_class
from facade.structures import GREY, VOID, Sample


class Batch(NamedTuple):
    images: Tensor  # (B, 3, H, W) uint8, padded at the right and bottom
    sizes: list[tuple[int, int]]  # each photo's height and width before padding
    boxes: list[Tensor]  # (N, 4)
    labels: list[Tensor]  # (N,) indices of object classes
    owners: Tensor  # (B, C, H, W) int16: which of a photo's N objects covers a pixel, or -1
    class_maps: Tensor  # (B, H, W) uint8: indices of region classes, or VOID
    known_classes: Tensor  # (B, C) bool: whether the photo's data set labels the class
    region_labels: Tensor  # (B, R): the label that each region has in the photo's data set, or -1


def collate(samples: Sequence[Sample], classes: Sequence[str], multiple: int = 1) -> Batch:
    """Pad to the largest sample, rounded up to a multiple."""
    height, width = -(-np.max([sample.size for sample in samples], axis=0) // multiple) * multiple
    images = np.full((len(samples), height, width, 3), GREY, np.uint8)
    class_maps = np.full((len(samples), height, width), VOID, np.uint8)
    owners = np.full((len(samples), len(classes), height, width), -1, np.int16)
    labels = [[classes.index(name) for name in sample.instances.labels] for sample in samples]
    for index, sample in enumerate(samples):
        images[index, : sample.size.height, : sample.size.width] = sample.image
        class_maps[index, : sample.size.height, : sample.size.width] = sample.class_map.ids
        masks = sample.instances.masks
        for number in np.argsort([-mask.bitmap.size for mask in masks]):  # small ones on top
            owners[index, labels[index][number]][masks[number].slices][masks[number].bitmap] = (
                number
            )
    return Batch(
        images=torch.from_numpy(images).permute(0, 3, 1, 2),
        sizes=[sample.size for sample in samples],
        boxes=[torch.from_numpy(sample.instances.boxes) for sample in samples],
        labels=[torch.tensor(numbers, dtype=torch.long) for numbers in labels],
        owners=torch.from_numpy(owners),
        class_maps=torch.from_numpy(class_maps),
        known_classes=torch.tensor([[name in s.labelled for name in classes] for s in samples]),
        region_labels=torch.tensor([_region_labels(sample) for sample in samples]),
    )


def _region_labels(sample: Sample) -> list[int]:
    """Where doors are not labelled, they lie among the pixels that are labelled facade."""
    names = sample.class_map.names
    nearest = (nearest_class(name, sample.labelled.intersection(names)) for name in names)
    return [names.index(name) if name else -1 for name in nearest]
