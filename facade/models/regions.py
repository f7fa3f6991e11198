"""Teaching a class map, and reading one from logits. B photos, R region classes."""

import cv2
import numpy as np
import torch
from torch import Tensor

from facade.structures import VOID, Array, ClassMap, Size

MAX_RARITY = 50  # or a few stray pixels would outweigh a wall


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


def likeliest_regions(logits: Tensor, names: tuple[str, ...], size: Size) -> ClassMap:
    """(R, h, w) logits that span a photo, as a class map of the photo's size."""
    return _likeliest(logits.contiguous().cpu().numpy(), names, size)


def _likeliest(logits: Array, names: tuple[str, ...], size: Size) -> ClassMap:
    if size.width > 8 * logits.shape[2]:  # the logits hold nothing finer
        coarse = _likeliest(logits, names, Size(4 * logits.shape[1], 4 * logits.shape[2]))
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
