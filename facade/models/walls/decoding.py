"""From the wall finder's cells to walls. G x G cells, F x F fine cells, Q cells that vote."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from facade.models.walls.head import INSIDE, MAIN, OVERLAP, log_storeys, mask_logits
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
    mask: Tensor  # (F, F) probabilities
    score: float
    storeys: float
    main: float  # the probability that the photo is of this wall


def find_walls(cells: Tensor, embeddings: Tensor, photo: Size) -> list[Wall]:
    """One photo's walls, which do not overlap. The one that the photo is of comes first."""
    candidates = sorted(_candidates(cells, embeddings), key=lambda c: -c.main * c.score)
    if not candidates:
        return []
    masks = np.stack([_enlarged(candidate.mask) for candidate in candidates])
    winner = np.where(masks.max(0) > 0.5, masks.argmax(0), -1)
    return [
        Wall(outline_of(winner == number, photo), candidate.score, candidate.storeys)
        for number, candidate in enumerate(candidates)
        if np.mean(winner == number) >= MIN_SHARE
    ]


def find_hidden(logits: Tensor) -> Array:
    return _enlarged(logits[0]) > 0


def _enlarged(values: Tensor) -> Array:
    return cv2.resize(values.numpy(), (RESOLUTION, RESOLUTION), interpolation=cv2.INTER_CUBIC)


def _candidates(cells: Tensor, embeddings: Tensor) -> list[_Candidate]:
    """The mask that most cells agree on is a wall; then the same among the cells that are left."""
    inside, overlap, main = cells[[INSIDE, OVERLAP, MAIN]].flatten(1).sigmoid()
    voters = torch.nonzero(inside > 0.5)[:, 0]
    voters = voters[:: len(voters) // MAX_VOTERS + 1]
    weights = (inside * overlap)[voters]
    masks = mask_logits(cells, embeddings, voters).sigmoid()
    overlaps = _overlaps(masks > 0.5, masks > 0.5)
    storeys = log_storeys(cells).flatten()[voters]

    candidates = []
    undecided = torch.ones(len(voters), dtype=torch.bool)
    free = torch.ones(embeddings.shape[1:], dtype=torch.bool)
    while undecided.any():
        support = overlaps.square() @ (weights * undecided)
        leader = (support + 1).mul(undecided).argmax()
        members = undecided & (overlaps[leader] > SAME_WALL)
        members[leader] = True
        undecided &= ~members
        shares = weights * members / weights[members].sum()
        mask = torch.tensordot(shares, masks, 1)
        wall = mask > 0.5
        if wall.float().mean() < MIN_SHARE or free[wall].float().mean() < MIN_FREE:
            continue
        score = _score(mask, masks, voters, weights, cells.shape[1])
        if score >= MIN_SCORE:
            free &= ~wall
            mean_storeys, mean_main = float(shares @ storeys), float(shares @ main[voters])
            candidates.append(_Candidate(mask, score, float(np.exp(mean_storeys)), mean_main))
    return candidates


def _score(mask: Tensor, masks: Tensor, voters: Tensor, weights: Tensor, side: int) -> float:
    """How sure the cells on a wall are, how well their masks agree with it, and how sharp it is."""
    wall = mask > 0.5
    on_wall = wall[2 * (voters // side), 2 * (voters % side)]
    agreement = _overlaps(masks[on_wall] > 0.5, wall[None])[:, 0]
    support = (agreement * weights[on_wall]).sqrt().mean().nan_to_num()
    sharpness = mask[wall].sum() / mask.maximum(wall).sum()
    return float((support * sharpness).sqrt())


def _overlaps(first: Tensor, second: Tensor) -> Tensor:
    """The IoU of each of some boolean masks with each of some others."""
    first, second = first.flatten(1).float(), second.flatten(1).float()
    shared = first @ second.T
    return shared / (first.sum(1)[:, None] + second.sum(1) - shared).clamp(min=1)
