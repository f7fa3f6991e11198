"""What the wall finder is taught. N walls in a photo, G x G cells, F x F fine cells."""

from collections import defaultdict

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import generalized_box_iou_loss

from facade.batches import Overviews, WallLabels
from facade.models.walls.cells import (
    INSIDE,
    MAIN,
    OVERLAP,
    log_storeys,
    mask_logits,
    wall_boxes,
)
from facade.structures import VOID

MASKS_A_PHOTO = 24
WEIGHTS = {"inside": 2.0, "box": 1.5, "mask": 2.0, "overlap": 1.0, "main": 0.3, "storeys": 1.5}


def wall_losses(outputs: dict[str, Tensor], overviews: Overviews) -> dict[str, Tensor]:
    cells, embeddings = outputs["wall_cells"], outputs["wall_embeddings"]
    # Every output takes part, or a process with no wall would stall the others.
    nothing = 0 * (cells.sum() + embeddings.sum())
    totals = defaultdict[str, Tensor](lambda: nothing)
    for photo, walls in enumerate(overviews.walls):
        if walls is not None:
            for name, loss in _photo_losses(cells[photo], embeddings[photo], walls).items():
                totals[name] = totals[name] + loss
    losses = {
        f"wall_{name}": weight * totals[name] / len(cells) for name, weight in WEIGHTS.items()
    }
    return losses | {"hidden": _hidden_loss(outputs["hidden"], overviews.hidden[:, None])}


def _photo_losses(cells: Tensor, embeddings: Tensor, walls: WallLabels) -> dict[str, Tensor]:
    labelled = F.adaptive_avg_pool2d(walls.is_labelled[None].float(), cells.shape[1]).flatten()
    if not len(walls.masks):
        return {"inside": (labelled * F.softplus(cells[INSIDE]).flatten()).mean()}
    fine_masks = F.adaptive_avg_pool2d(walls.masks.float(), embeddings.shape[1])
    coverage, wall = F.avg_pool2d(fine_masks, 2).flatten(1).max(0)
    inside = F.binary_cross_entropy_with_logits(cells[INSIDE].flatten(), coverage, labelled)
    within = torch.nonzero(coverage > 0.6)[:, 0]
    if not len(within):
        return {"inside": inside}
    wall = wall[within]
    # A large wall has more cells, and counts only by the root of their number.
    weights = F.normalize(wall.bincount()[wall].rsqrt(), p=1, dim=0)

    all_boxes = wall_boxes(cells)
    boxes = all_boxes.flatten(1).T[within]
    box_errors = generalized_box_iou_loss(boxes, walls.boxes[wall])
    box_errors = box_errors + (boxes - walls.boxes[wall]).abs().sum(1)
    main_errors = F.binary_cross_entropy_with_logits(
        cells[MAIN].flatten()[within], (wall == 0).float(), reduction="none"
    )
    storeys = walls.storeys[wall]
    guessed = log_storeys(cells, all_boxes.detach()).flatten()[within]
    storey_errors = F.smooth_l1_loss(
        guessed, storeys.clamp(min=1).log(), reduction="none", beta=0.1
    )
    some = torch.multinomial(weights, MASKS_A_PHOTO, replacement=True)
    return _mask_losses(cells, embeddings, within[some], fine_masks[wall[some]]) | {
        "inside": inside,
        "box": (weights * box_errors).sum(),
        "main": (weights * main_errors).sum(),
        "storeys": (weights * storey_errors * (storeys / 2).sqrt()).sum(),  # 0 where unknown
    }


def _mask_losses(
    cells: Tensor, embeddings: Tensor, asked: Tensor, truth: Tensor
) -> dict[str, Tensor]:
    with torch.autocast(cells.device.type, enabled=False):  # 16 bits would round the boxes
        logits = mask_logits(cells, wall_boxes(cells).detach(), embeddings, asked)
    masks = logits.sigmoid()
    dice = 1 - 2 * (masks * truth).sum((1, 2)) / (masks.square() + truth.square()).sum((1, 2))
    found = (logits > 0).float()
    overlap = found.minimum(truth).sum((1, 2)) / found.maximum(truth).sum((1, 2))
    return {
        "mask": dice.mean() + 2 * F.binary_cross_entropy_with_logits(logits, truth),
        "overlap": F.binary_cross_entropy_with_logits(cells[OVERLAP].flatten()[asked], overlap),
    }


def _hidden_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known, hidden = (
        F.adaptive_avg_pool2d(x.float(), logits.shape[2]) for x in (labels != VOID, labels == 1)
    )
    share = hidden / known.clamp(min=1e-3)
    errors = F.binary_cross_entropy_with_logits(logits, share, known, reduction="sum")
    return errors / known.sum().clamp(min=logits[0].numel())
