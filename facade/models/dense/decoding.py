"""From the dense model's maps to objects.

C classes, h x w cells, N objects, G points sampled in a box.
"""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from facade.models.arrays import AnyArray, library_of, paired_iou, sigmoid
from facade.models.dense.neighbours import lined_up
from facade.models.steps import MIN_SCORE
from facade.structures import Array, Instances, Mask, Size, box_scaling

MIN_LOGIT = np.log(MIN_SCORE / (1 - MIN_SCORE))
CELL = 4  # pixels of the network's input
MAX_OVERLAP = 0.4  # of two boxes of one class; neighbours seen at an angle overlap a good deal
MASK_LEVEL = 0.4  # a mask ends where its map falls below this share of the box's middle
LEAD = 0.15  # by which a neighbour's claim on a cell must be the stronger
VOTERS = np.array(list(product(np.linspace(0.07, 0.93, 7), repeat=2)), np.float32)  # (G, 2)
CLASS_GAP = 1e6  # pixels


def cell_boxes(sides: AnyArray, row: AnyArray, column: AnyArray) -> AnyArray:
    """(..., 4) boxes from the (..., 4) log distances of the cells at `row`, `column`."""
    xp = library_of(sides)
    centres = (xp.asarray(xp.stack([column, row], -1), dtype=sides.dtype) + 0.5) * CELL
    distances = xp.exp(sides.clip(max=8))
    return xp.concat([centres - distances[..., :2], centres + distances[..., 2:]], -1)


def find_objects(
    scores: Array,
    sides: Array,
    masks: Array,
    classes: Sequence[str],
    photo: Size,
    min_score: float = 0,
) -> Instances:
    """One photo's (C, h, w) scores, (4 C, h, w) sides and (C, 2 h, 2 w) masks as objects."""
    height, width = scores.shape[1:]
    sides = sides.reshape(-1, 4, height, width).transpose(0, 2, 3, 1)
    boxes, labels, confidence = _peaks(scores, sides)
    boxes, support = _voted(boxes, labels, sides)
    boxes, confidence = lined_up(boxes, labels, confidence * support)

    to_photo = box_scaling(Size(CELL * height, CELL * width), photo)
    placed = np.clip(boxes * to_photo, 0, photo[::-1] * 2).astype(np.float32)
    logits = np.ascontiguousarray(masks)
    foreign = _foreign_cells(boxes, labels, confidence, sides, min_score)
    kept = np.flatnonzero(confidence >= min_score).tolist()
    found = [_cut(logits[labels[n]], placed[n], photo, foreign.get(n)) for n in kept]
    names = np.array(classes)[labels[kept]]
    return Instances(placed[kept], names, confidence[kept], found).visible()


def _peaks(logits: Array, sides: Array) -> tuple[Array, Array, Array]:
    """The boxes, classes and scores of the cells that beat their neighbours, surest first."""
    highest = np.stack([cv2.dilate(plane, np.ones((3, 3))) for plane in logits])
    peaks = np.flatnonzero((logits > MIN_LOGIT) & (logits == highest))
    cells = labels, row, column = np.unravel_index(peaks, logits.shape)
    boxes, scores = cell_boxes(sides[cells], row, column), sigmoid(logits[cells])
    rectangles = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    apart = np.outer(labels, [CLASS_GAP, 0, 0, 0])  # so that no class displaces another
    keep = list(cv2.dnn.NMSBoxes(rectangles + apart, scores, 0, MAX_OVERLAP))
    return boxes[keep], labels[keep], scores[keep]


def _voted(boxes: Array, labels: Array, sides: Array) -> tuple[Array, Array]:
    """Each box as the mean of its cells' boxes, and how well they agree with it.

    A cell counts most for the sides that it is near.
    """
    corner, extent = boxes[:, None, :2], boxes[:, None, 2:] - boxes[:, None, :2]
    points = ((corner + extent * VOTERS) / CELL).astype(int)
    column = points[..., 0].clip(0, sides.shape[2] - 1)
    row = points[..., 1].clip(0, sides.shape[1] - 1)
    votes = cell_boxes(sides[labels[:, None], row, column], row, column)  # (N, G, 4)
    agreement = paired_iou(votes, boxes[:, None])
    nearness = (np.hstack([VOTERS, 1 - VOTERS]) + 0.15) ** -2
    weights = (agreement - 0.2).clip(min=0)[..., None] * nearness
    voted = ((votes * weights).sum(1) + 1e-3 * boxes) / (weights.sum(1) + 1e-3)
    return voted, paired_iou(votes, voted[:, None]).mean(1)


def _foreign_cells(
    boxes: Array, labels: Array, scores: Array, sides: Array, min_score: float
) -> dict[int, tuple[slice, slice, Array]]:
    """For each box that overlaps another of its class, the cells that the other has won."""
    rivals = np.flatnonzero(scores >= min(min_score, LEAD))  # no other gets a mask or wins a cell
    overlaps = paired_iou(boxes[rivals, None], boxes) > 0.02
    crowded = rivals[(overlaps & (labels[rivals, None] == labels)).sum(1) > 1]
    row, column = np.indices(sides.shape[1:3])
    strongest = np.zeros(sides.shape[:3], np.float32)
    claims = {}
    for number in crowded.tolist():
        x0, y0, x1, y1 = (boxes[number] / CELL).clip(min=0).astype(int).tolist()
        area = slice(y0, y1 + 1), slice(x0, x1 + 1)
        own = cell_boxes(sides[labels[number]][area], row[area], column[area])
        claim = scores[number] * paired_iou(own, boxes[number])
        best = strongest[labels[number]][area]
        np.maximum(best, claim, out=best)
        claims[number] = area, claim, best
    return {n: (*area, best > claim + LEAD) for n, (area, claim, best) in claims.items()}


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

    probability = sigmoid(sampled(logits, 1, 0, 0))
    top, left = np.array(probability.shape) // 4
    bitmap = (
        probability > MASK_LEVEL * probability[top : y1 - y0 - top, left : x1 - x0 - left].mean()
    )
    if foreign and foreign[2].any():
        rows, columns, lost = foreign
        bitmap &= sampled(lost.astype(np.float32), 2, columns.start, rows.start) < 0.25
    return Mask.tight(x0, y0, bitmap)
