"""From the dense model's maps to objects.

C classes, h x w cells, N objects, G points sampled in a box.
"""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from facade.models.arrays import area, paired_iou, shared_area, sigmoid
from facade.models.dense.cells import CELL, cell_boxes
from facade.models.dense.masks import cut_mask, foreign_cells
from facade.models.dense.neighbours import lined_up
from facade.models.steps import MIN_SCORE
from facade.structures import Array, Instances, Size, box_scaling

MIN_LOGIT = np.log(MIN_SCORE / (1 - MIN_SCORE))
MAX_OVERLAP = 0.4  # of two boxes of one class; neighbours seen at an angle overlap a good deal
NESTED_LOSS = 0.5  # of its score
VOTERS = np.array(list(product(np.linspace(0.07, 0.93, 7), repeat=2)), np.float32)  # (G, 2)
CLASS_GAP = 1e6  # pixels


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
    confidence = _less_if_nested(boxes, labels, confidence * support)
    boxes, confidence = lined_up(boxes, labels, confidence)

    to_photo = box_scaling(Size(CELL * height, CELL * width), photo)
    placed = np.clip(boxes * to_photo, 0, photo[::-1] * 2).astype(np.float32)
    logits = np.ascontiguousarray(masks)
    foreign = foreign_cells(boxes, labels, confidence, sides, min_score)
    kept = np.flatnonzero(confidence >= min_score).tolist()
    names = np.array(classes)[labels]
    found = [
        cut_mask(logits[labels[n]], placed[n], photo, foreign.get(n), names[n] == "door")
        for n in kept
    ]
    return Instances(placed[kept], names[kept], confidence[kept], found).visible()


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


def _less_if_nested(boxes: Array, labels: Array, scores: Array) -> Array:
    """A box that lies in a surer one of its class, or around it, is seldom an object of its own."""
    smaller = np.minimum.outer(area(boxes), area(boxes)).clip(min=1e-3)
    nested = shared_area(boxes[:, None], boxes) / smaller
    is_surer = (labels[:, None] == labels) & (scores[:, None] < scores)
    return scores * (1 - NESTED_LOSS * (nested * is_surer).max(1, initial=0) ** 2)
