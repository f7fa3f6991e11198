"""Samples as tensors.

B photos, C object classes, R region classes, N objects in one photo, H x W pixels.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from facade.classes import nearest_class
from facade.structures import GREY, VOID, Array, Overview, Sample, Size, Wall, scaling


class WallLabels(NamedTuple):
    """One photo's N walls, the main one first."""

    masks: Tensor  # (N, S, S) bool
    boxes: Tensor  # (N, 4) in fractions of the photo
    storeys: Tensor  # (N,) 0 where unknown
    is_labelled: Tensor  # (S, S) bool: where any wall would be among these


class Overviews(NamedTuple):
    """The whole photos that a batch's crops were cut from, at S x S pixels."""

    images: Tensor  # (B, 3, S, S) uint8
    placements: Tensor  # (B, 3, 3) from fractions of the padded crop to fractions of the photo
    walls: list[WallLabels | None]
    hidden: Tensor  # (B, S, S) uint8: 0, 1 or VOID


class Batch(NamedTuple):
    images: Tensor  # (B, 3, H, W) uint8, padded at the right and bottom
    sizes: list[tuple[int, int]]  # each photo's height and width before padding
    boxes: list[Tensor]  # (N, 4)
    labels: list[Tensor]  # (N,) indices of object classes
    object_ids: Tensor  # (B, C, H, W) int16: which of a photo's N objects covers a pixel, or -1
    class_maps: Tensor  # (B, H, W) uint8: indices of region classes, or VOID
    known_classes: Tensor  # (B, C) bool: whether the photo's data set labels the class
    region_labels: Tensor  # (B, R): the label that each region has in the photo's data set, or -1
    has_outlines: Tensor  # (B,) bool: whether the objects are more than boxes
    overviews: Overviews | None


def collate(samples: Sequence[Sample], classes: Sequence[str], multiple: int = 1) -> Batch:
    """Pad to the largest sample, rounded up to a multiple."""
    largest = np.max([sample.size for sample in samples], axis=0).tolist()
    height, width = (math.ceil(side / multiple) * multiple for side in largest)
    images = np.full((len(samples), height, width, 3), GREY, np.uint8)
    class_maps = np.full((len(samples), height, width), VOID, np.uint8)
    object_ids = np.full((len(samples), len(classes), height, width), -1, np.int16)
    labels = [[classes.index(name) for name in sample.instances.labels] for sample in samples]
    for index, sample in enumerate(samples):
        images[index, : sample.size.height, : sample.size.width] = sample.image
        class_maps[index, : sample.size.height, : sample.size.width] = sample.class_map.ids
        masks = sample.instances.masks
        for number in np.argsort([-mask.bitmap.size for mask in masks]):  # small ones on top
            masks[number].paint(object_ids[index, labels[index][number]], number)
        if not sample.has_outlines:
            sample.instances.paint(class_maps[index], [VOID] * len(masks))
    overviews = [sample.overview for sample in samples if sample.overview]
    return Batch(
        images=torch.from_numpy(images).permute(0, 3, 1, 2),
        sizes=[sample.size for sample in samples],
        boxes=[torch.from_numpy(sample.instances.boxes) for sample in samples],
        labels=[torch.tensor(numbers, dtype=torch.long) for numbers in labels],
        object_ids=torch.from_numpy(object_ids),
        class_maps=torch.from_numpy(class_maps),
        known_classes=torch.tensor([[name in s.labelled for name in classes] for s in samples]),
        region_labels=torch.tensor([_region_labels(sample) for sample in samples]),
        has_outlines=torch.tensor([sample.has_outlines for sample in samples]),
        overviews=_overviews(overviews, Size(height, width)) if overviews else None,
    )


def _overviews(overviews: Sequence[Overview], crop: Size) -> Overviews:
    images = np.stack([overview.image for overview in overviews])
    square, unit = Size(*images.shape[1:3]), Size(1, 1)
    placements = np.stack([overview.placement for overview in overviews])
    placements = scaling(square, unit) @ placements @ scaling(unit, crop)
    unknown = np.full(square, VOID, np.uint8)
    hidden = np.stack([unknown if each.hidden is None else each.hidden for each in overviews])
    return Overviews(
        images=torch.from_numpy(images).permute(0, 3, 1, 2),
        placements=torch.from_numpy(placements).float(),
        walls=[
            None if o.walls is None else _wall_labels(o.walls, o.is_labelled) for o in overviews
        ],
        hidden=torch.from_numpy(hidden),
    )


def _wall_labels(walls: Sequence[Wall], is_labelled: Array) -> WallLabels:
    square = Size(*is_labelled.shape)
    masks = [wall.mask(square) for wall in walls]
    pixels = np.zeros((len(walls), *square), bool)
    for mask, plane in zip(masks, pixels, strict=True):
        mask.paint(plane, True)
    return WallLabels(
        masks=torch.from_numpy(pixels),
        boxes=torch.tensor([mask.box for mask in masks]) / square.width,
        storeys=torch.tensor([float(wall.storeys or 0) for wall in walls]),
        is_labelled=torch.from_numpy(is_labelled),
    )


def _region_labels(sample: Sample) -> list[int]:
    """Where doors are not labelled, they lie among the pixels that are labelled facade."""
    names = sample.class_map.names
    nearest = (nearest_class(name, sample.labelled.intersection(names)) for name in names)
    return [names.index(name) if name else -1 for name in nearest]
