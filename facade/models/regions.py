"""Teaching a class map. B photos, R region classes."""

import torch
from torch import Tensor

from facade.structures import VOID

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
