"""From the wall finder's cells to walls. G x G cells, F x F fine cells, Q cells that vote."""

from dataclasses import dataclass

import cv2
import numpy as np
from threadpoolctl import ThreadpoolController

from facade.models.arrays import sigmoid
from facade.models.walls.cells import INSIDE, MAIN, OVERLAP, log_storeys, mask_logits, wall_boxes
from facade.models.walls.outlines import outline_of
from facade.structures import Array, Size, Wall

MAX_VOTERS = 200
SAME_WALL = 0.6  # the overlap from which two cells' masks are of one wall
MIN_SCORE = 0.5
MIN_SHARE = 0.015  # of the photo; walls are labelled from 2%
MIN_FREE = 0.6  # of a wall's mask, which the surer walls must have left
RESOLUTION = 336  # at which outlines are traced


@dataclass(frozen=True, eq=False)
class _Candidate:
    mask: Array  # (F, F) probabilities
    score: float
    storeys: float
    main: float  # the probability that the photo is of this wall


def find_walls(cells: Array, embeddings: Array, photo: Size) -> list[Wall]:
    """One photo's walls, which do not overlap. The one that the photo is of comes first."""
    candidates = sorted(_candidates(cells, embeddings), key=lambda c: -c.main * c.score)
    if not candidates:
        return []
    masks = np.stack([_enlarged(candidate.mask) for candidate in candidates])
    strongest = masks.max(0).clip(min=0.5)
    won = masks >= strongest
    return [
        Wall(outline_of(mask, photo), candidate.score, candidate.storeys)
        for mask, candidate in zip(won, candidates, strict=True)
        if mask.mean() >= MIN_SHARE
    ]


def find_hidden(logits: Array) -> Array:
    return _enlarged(logits[0]) > 0


def _enlarged(values: Array) -> Array:
    return cv2.resize(values, (RESOLUTION, RESOLUTION), interpolation=cv2.INTER_CUBIC)


# Idle BLAS threads spin, and would take a core from the network's next photo.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def _candidates(cells: Array, embeddings: Array) -> list[_Candidate]:
    """The mask that most cells agree on is a wall; then the same among the cells that are left."""
    inside, overlap, main = sigmoid(cells[[INSIDE, OVERLAP, MAIN]]).reshape(3, -1)
    voters = np.flatnonzero(inside > 0.5)
    voters = voters[:: len(voters) // MAX_VOTERS + 1]
    weights = (inside * overlap)[voters]
    boxes = wall_boxes(cells)
    masks = sigmoid(mask_logits(cells, boxes, embeddings, voters))
    overlaps = _overlaps(masks, masks)
    storeys = log_storeys(cells, boxes).ravel()[voters]

    candidates = []
    undecided = np.ones(len(voters), bool)
    free = np.ones(embeddings.shape[1:], bool)
    while undecided.any():
        support = overlaps**2 @ (weights * undecided)
        leader = np.argmax((support + 1) * undecided)
        members = undecided & (overlaps[leader] > SAME_WALL)
        members[leader] = True
        undecided &= ~members
        shares = weights * members / weights[members].sum()
        mask = np.tensordot(shares[members], masks[members], 1)
        wall = mask > 0.5
        if wall.mean() < MIN_SHARE or free[wall].mean() < MIN_FREE:
            continue
        score = _score(mask, masks, voters, weights, cells.shape[1])
        if score >= MIN_SCORE:
            free &= ~wall
            mean_storeys, mean_main = float(shares @ storeys), float(shares @ main[voters])
            candidates.append(_Candidate(mask, score, float(np.exp(mean_storeys)), mean_main))
    return candidates


def _score(mask: Array, masks: Array, voters: Array, weights: Array, side: int) -> float:
    """How sure the cells on a wall are, how well their masks agree with it, and how sharp it is."""
    wall = mask > 0.5
    on_wall = wall[2 * (voters // side), 2 * (voters % side)]
    agreement = _overlaps(masks[on_wall], mask[None])[:, 0]
    support = np.sqrt(agreement * weights[on_wall]).sum() / max(len(agreement), 1)
    sharpness = mask[wall].sum() / np.maximum(mask, wall).sum()
    return float(np.sqrt(support * sharpness))


def _overlaps(first: Array, second: Array) -> Array:
    """The IoU of each of some masks with each of some others."""
    cells = first.shape[1] * first.shape[2]
    first, second = ((x > 0.5).reshape(-1, cells).astype(np.float32) for x in (first, second))
    shared = first @ second.T
    return shared / (first.sum(1)[:, None] + second.sum(1) - shared).clip(min=1)
