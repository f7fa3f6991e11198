"""What every model offers, and the steps that they share."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from facade.batches import Batch
from facade.images import resize
from facade.structures import VOID, Array, ClassMap, Prediction, Size

IMAGENET_MEAN, IMAGENET_STD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
MIN_SCORE = 0.05  # detections below this are never reported
MAX_RARITY = 50  # or a few stray pixels would outweigh a wall


class Network(nn.Module):
    """A model. `classes` are found as objects and `regions` are mapped; either may be empty."""

    classes: tuple[str, ...]
    regions: tuple[str, ...]
    side_multiple = 1  # of a batch's height and width

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        raise NotImplementedError

    def predict(self, photo: Array, scale: float, min_score: float = 0) -> Prediction:
        """Look at an (H, W, 3) photo at a scale, and answer in the photo's own pixels.

        Objects under `min_score` are dropped before they cost a mask.
        """
        raise NotImplementedError

    def output_layers(self) -> dict[str, Sequence[str]]:
        """Each layer with a block of rows for each class, and those classes' names in order."""
        raise NotImplementedError

    def as_input(self, photo: Array, size: Size) -> Tensor:
        """(1, 3, H, W) uint8, on this model's device."""
        pixels = torch.from_numpy(resize(photo, size))[None].permute(0, 3, 1, 2)
        return pixels.to(next(self.parameters()).device)


def normalised(images: Tensor) -> Tensor:
    """(B, 3, H, W) values from 0 to 255 as ImageNet networks expect them."""
    mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD], device=images.device)[..., None, None]
    return (images.float() - mean) / std


def region_loss(
    logits: Tensor, class_maps: Tensor, region_labels: Tensor, balance: float = 0
) -> Tensor:
    """Cross-entropy of (B, R, H, W) logits. Any region that has a pixel's label is right.

    A pixel's weight is its label's rarity in the batch, to the power of `balance`.
    """
    logits, labelled = logits.float().contiguous(), class_maps != VOID
    wrong = (region_labels[..., None, None] != class_maps[:, None]) & labelled[:, None]
    errors = logits.logsumexp(1) - logits.masked_fill(wrong, -60).logsumexp(1)
    if balance:
        labels = class_maps.long()
        counts = torch.bincount(labels[labelled], minlength=VOID + 1).clamp(min=1)
        errors = errors * ((counts.max() / counts).clamp(max=MAX_RARITY) ** balance)[labels]
    return errors.sum() / labelled.sum().clamp(min=1)


def likeliest_regions(logits: Array, names: tuple[str, ...], size: Size) -> ClassMap:
    """(R, h, w) logits that span a photo, as a class map of the photo's size."""
    if size.width > 8 * logits.shape[2]:  # the logits hold nothing finer
        coarse = likeliest_regions(logits, names, Size(4 * logits.shape[1], 4 * logits.shape[2]))
        return ClassMap(
            cv2.resize(coarse.ids, size[::-1], interpolation=cv2.INTER_NEAREST_EXACT), names
        )
    ids = np.zeros(size, np.uint8)
    best = cv2.resize(logits[0], size[::-1])
    for index, plane in enumerate(logits[1:], start=1):  # one at a time, to spare memory
        enlarged = cv2.resize(plane, size[::-1])
        cv2.max(ids, (enlarged > best) * np.uint8(index), dst=ids)
        cv2.max(best, enlarged, dst=best)
    return ClassMap(ids, names)
