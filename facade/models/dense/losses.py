"""What the dense model is taught of objects and regions. P cells lie inside objects."""

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import generalized_box_iou_loss

from facade.batches import Batch
from facade.models.arrays import paired_iou
from facade.models.dense.cells import CELL, cell_boxes
from facade.models.regions import region_loss
from facade.structures import VOID

MIDDLE = 0.6  # the share of a box's width and height whose cells learn to score it


def object_losses(maps: dict[str, Tensor], batch: Batch, balance: float) -> dict[str, Tensor]:
    covered = batch.object_ids >= 0
    is_labelled = (batch.class_maps != VOID)[:, None] & batch.known_classes[..., None, None]
    is_outlined = is_labelled | (covered & batch.has_outlines[:, None, None, None])
    weight = is_outlined[..., ::2, ::2].float()
    coverage = F.avg_pool2d(covered.float(), 2)
    mask = F.binary_cross_entropy_with_logits(maps["masks"], coverage, weight, reduction="sum")
    class_maps = batch.class_maps[:, ::2, ::2]
    return _cell_losses(maps, batch, is_labelled | covered) | {
        "mask": 3 * mask / weight.amax(1).sum().clamp(min=1),
        "region": 0.5 * region_loss(maps["regions"], class_maps, batch.region_labels, balance),
    }


def _cell_losses(maps: dict[str, Tensor], batch: Batch, is_labelled: Tensor) -> dict[str, Tensor]:
    """Every cell of an object learns its box; those in the middle learn how good that box is."""
    centres = (..., slice(CELL // 2, None, CELL), slice(CELL // 2, None, CELL))
    object_ids = batch.object_ids[centres]
    cells = photo, label, row, column = torch.nonzero(object_ids >= 0, as_tuple=True)
    first_object = torch.tensor([0, *map(len, batch.boxes)], device=object_ids.device).cumsum(0)
    truth = torch.cat(batch.boxes)[first_object[photo] + object_ids[cells]]  # (P, 4)
    sides = maps["sides"].unflatten(1, (-1, 4))[photo, label, :, row, column]
    boxes = cell_boxes(sides, row, column)

    extent = truth[:, 2:] - truth[:, :2]
    offset = (torch.stack([column, row], 1) + 0.5) * CELL - (truth[:, :2] + truth[:, 2:]) / 2
    middle = (offset.abs() <= (extent * MIDDLE / 2).clamp(min=CELL / 2)).all(1)
    # Large objects have more cells, but count no more in the scores.
    balance = (32 / extent.prod(1).sqrt()).clamp(max=3)
    box_weight = balance * torch.where(middle, 1.0, 0.3)
    box = (generalized_box_iou_loss(boxes, truth) * box_weight).sum()

    target = torch.zeros_like(maps["scores"])
    target[cells] = paired_iou(boxes.detach(), truth) * middle
    weight = is_labelled[centres].float()
    weight[cells] = balance
    focus = (maps["scores"].sigmoid() - target).square()
    errors = F.binary_cross_entropy_with_logits(maps["scores"], target, weight, reduction="none")
    return {
        "score": (focus * errors).sum() / (balance * middle).sum().clamp(min=50),
        "box": 2 * box / box_weight.sum().clamp(min=50),
    }
