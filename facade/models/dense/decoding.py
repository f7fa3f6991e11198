"""From the dense model's maps to objects.

C classes, h x w cells, N objects, G points sampled in a box.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import batched_nms, box_iou

from facade.models.dense.neighbours import lined_up
from facade.models.network import MIN_SCORE
from facade.structures import Array, Instances, Mask, Size, box_scaling

CELL = 4  # pixels of the network's input
MAX_OVERLAP = 0.4  # of two boxes of one class; neighbours seen at an angle overlap a good deal
MASK_LEVEL = 0.4  # a mask ends where its map falls below this share of the box's middle
LEAD = 0.15  # by which a neighbour's claim on a cell must be the stronger


def cell_boxes(sides: Tensor, row: Tensor, column: Tensor) -> Tensor:
    """(..., 4) boxes from the (..., 4) log distances of the cells at `row`, `column`."""
    centres = (torch.stack([column, row], -1) + 0.5) * CELL
    distances = sides.clamp(max=8).exp()
    return torch.cat([centres - distances[..., :2], centres + distances[..., 2:]], -1)


def paired_iou(a: Tensor, b: Tensor) -> Tensor:
    """The overlap of (..., 4) boxes, pair by pair."""
    corner, far_corner = a[..., :2].maximum(b[..., :2]), a[..., 2:].minimum(b[..., 2:])
    shared = (far_corner - corner).clamp(min=0).prod(-1)
    areas = (a[..., 2:] - a[..., :2]).prod(-1) + (b[..., 2:] - b[..., :2]).prod(-1)
    return shared / (areas - shared).clamp(min=1e-6)


def find_objects(
    scores: Tensor,
    sides: Tensor,
    masks: Tensor,
    classes: Sequence[str],
    photo: Size,
    min_score: float = 0,
) -> Instances:
    """One photo's (C, h, w) scores, (4 C, h, w) sides and (C, 2 h, 2 w) masks as objects."""
    scores, sides = scores.sigmoid(), sides.unflatten(0, (-1, 4)).permute(0, 2, 3, 1)
    peaks = (scores > MIN_SCORE) & (scores == F.max_pool2d(scores, 3, 1, 1))
    cells = labels, row, column = torch.nonzero(peaks, as_tuple=True)
    boxes, confidence = cell_boxes(sides[cells], row, column), scores[cells]
    keep = batched_nms(boxes, confidence, labels, MAX_OVERLAP)
    labels, confidence = labels[keep], confidence[keep]
    boxes, support = _voted(boxes[keep], labels, sides)
    boxes, confidence = lined_up(boxes, labels, confidence * support)

    height, width = scores.shape[1:]
    to_photo = box_scaling(Size(CELL * height, CELL * width), photo)
    placed = np.clip(boxes.numpy() * to_photo, 0, photo[::-1] * 2).astype(np.float32)
    logits = masks.contiguous().numpy()
    foreign = _foreign_cells(boxes, labels, confidence, sides, min_score)
    kept = np.flatnonzero(confidence >= min_score).tolist()
    found = [_cut(logits[labels[n]], placed[n], photo, foreign.get(n)) for n in kept]
    names = np.array(classes)[labels.numpy()]
    return Instances(placed[kept], names[kept], confidence.numpy()[kept], found).visible()


def _voted(boxes: Tensor, labels: Tensor, sides: Tensor) -> tuple[Tensor, Tensor]:
    """Each box as the mean of its cells' boxes, and how well they agree with it.

    A cell counts most for the sides that it is near.
    """
    steps = torch.linspace(0.07, 0.93, 7)
    grid = torch.cartesian_prod(steps, steps)  # (G, 2)
    points = torch.lerp(boxes[:, None, :2], boxes[:, None, 2:], grid) / CELL
    column = points[..., 0].long().clamp(0, sides.shape[2] - 1)
    row = points[..., 1].long().clamp(0, sides.shape[1] - 1)
    votes = cell_boxes(sides[labels[:, None], row, column], row, column)  # (N, G, 4)
    agreement = paired_iou(votes, boxes[:, None])
    nearness = (torch.cat([grid, 1 - grid], 1) + 0.15) ** -2
    weights = (agreement - 0.2).clamp(min=0)[..., None] * nearness
    voted = ((votes * weights).sum(1) + 1e-3 * boxes) / (weights.sum(1) + 1e-3)
    return voted, paired_iou(votes, voted[:, None]).mean(1)


def _foreign_cells(
    boxes: Tensor, labels: Tensor, scores: Tensor, sides: Tensor, min_score: float
) -> dict[int, tuple[slice, slice, Array]]:
    """For each box that overlaps another of its class, the cells that the other has won."""
    crowded = ((box_iou(boxes, boxes) > 0.02) & (labels[:, None] == labels)).sum(1) > 1
    crowded &= scores >= min(min_score, LEAD)  # the others neither get a mask nor win a cell
    if not crowded.any():
        return {}
    height, width = sides.shape[1:3]
    row, column = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
    strongest = torch.zeros(sides.shape[:3])
    claims = {}
    for number in crowded.nonzero()[:, 0].tolist():
        x0, y0, x1, y1 = (boxes[number] / CELL).clamp(min=0).long().tolist()
        area = slice(y0, y1 + 1), slice(x0, x1 + 1)
        label = int(labels[number])
        own = cell_boxes(sides[label][area], row[area], column[area])
        claim = scores[number] * paired_iou(own, boxes[number])
        strongest[label][area].clamp_(min=claim)
        claims[number] = label, area, claim
    return {
        number: (*area, (strongest[label][area] > claim + LEAD).numpy())
        for number, (label, area, claim) in claims.items()
    }


def _cut(
    logits: Array, box: Array, photo: Size, foreign: tuple[slice, slice, Array] | None
) -> Mask:
    """The pixels inside a box where the (2 h, 2 w) logits of its class say so."""
    x0, y0, x1, y1 = np.rint(box).astype(int).tolist()
    if x1 <= x0 or y1 <= y0:
        return Mask.from_box((0, 0, 0, 0), photo)
    step_y, step_x = np.divide(logits.shape, photo)

    def sampled(values: Array, stride: int, left: int, top: int) -> Array:
        x, y = step_x / stride, step_y / stride
        to_map = [[x, 0, (x0 + 0.5) * x - 0.5 - left], [0, y, (y0 + 0.5) * y - 0.5 - top]]
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        return cv2.warpAffine(values, np.array(to_map), (x1 - x0, y1 - y0), None, flags, border)

    probability = 1 / (1 + np.exp(-sampled(logits, 1, 0, 0).clip(min=-30)))
    top, left = np.array(probability.shape) // 4
    bitmap = (
        probability > MASK_LEVEL * probability[top : y1 - y0 - top, left : x1 - x0 - left].mean()
    )
    if foreign and foreign[2].any():
        rows, columns, lost = foreign
        bitmap &= sampled(lost.astype(np.float32), 2, columns.start, rows.start) < 0.25
    return Mask.tight(x0, y0, bitmap)
