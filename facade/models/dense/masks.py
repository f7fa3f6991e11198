"""Each object's mask, cut from its class's map. h x w cells."""

import cv2
import numpy as np

from facade.models.arrays import paired_iou, sigmoid
from facade.models.dense.cells import CELL, cell_boxes
from facade.structures import Array, Mask, Size

MASK_LEVEL = 0.4  # a mask ends where its map falls below this share of the box's middle
DOOR_LEVEL = 0.25
LEAD = 0.15  # by which a neighbour's claim on a cell must be the stronger

type Lost = tuple[slice, slice, Array]  # some rows and columns of cells, and which of those


def foreign_cells(
    boxes: Array, labels: Array, scores: Array, sides: Array, min_score: float
) -> dict[int, Lost]:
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


def cut_mask(logits: Array, box: Array, photo: Size, foreign: Lost | None, is_door: bool) -> Mask:
    """The pixels inside a box where the (2 h, 2 w) logits of its class say so."""
    x0, y0, x1, y1 = np.rint(box).astype(int).tolist()
    if x1 <= x0 or y1 <= y0:
        return Mask.empty()
    step_y, step_x = np.divide(logits.shape, photo)

    def sampled(values: Array, stride: int, left: int, top: int) -> Array:
        x, y = step_x / stride, step_y / stride
        to_map = [[x, 0, (x0 + 0.5) * x - 0.5 - left], [0, y, (y0 + 0.5) * y - 0.5 - top]]
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        return cv2.warpAffine(values, np.array(to_map), (x1 - x0, y1 - y0), None, flags, border)

    probability = sigmoid(sampled(logits, 1, 0, 0))
    top, left = np.array(probability.shape) // 4
    middle = probability[top : y1 - y0 - top, left : x1 - x0 - left].mean()
    bitmap = probability > (DOOR_LEVEL if is_door else MASK_LEVEL) * middle
    if is_door and bitmap.any():  # its map is ragged where its glass might be a window
        pixels = bitmap.view(np.uint8)
        cv2.fillConvexPoly(pixels, cv2.convexHull(cv2.findNonZero(pixels)), 1)
    if foreign and foreign[2].any():
        rows, columns, lost = foreign
        bitmap &= sampled(lost.astype(np.float32), 2, columns.start, rows.start) < 0.25
    return Mask.tight(x0, y0, bitmap)
