"""Windows come in rows and columns, so each is evidence for the others.

This is the idea of DeepWindows' relation module, with nothing to learn. N boxes, K sure ones.
"""

import torch
from torch import Tensor

SURE = 0.2  # the score from which a box counts as a neighbour
TOLERANCE = 0.07  # of a box's extent: how well two edges must line up
SAME_SIZE = 0.16  # and how well the other extent must agree, as a logarithm
REACH = 4  # in box sizes
PULL = 1.5  # a neighbour's say in an edge, against the box's own


def lined_up(boxes: Tensor, labels: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
    """Edges move towards those that nearly share their line, and such boxes become surer.

    A box with no neighbour stays as it is.
    """
    sure = torch.nonzero(scores >= SURE)[:, 0]
    if not len(sure):
        return boxes, scores
    corners = boxes.view(-1, 2, 2).permute(2, 1, 0)  # (x or y, near or far, N)
    extents, centres = (corners[:, 1] - corners[:, 0]).clamp(min=1e-3), corners.mean(1)

    def gaps(values: Tensor) -> Tensor:
        return values[..., None, sure] - values[..., None]  # (..., N, K)

    shifts = gaps(corners)
    misfit = (shifts / (TOLERANCE * (extents + 4))[:, None, :, None]).square().sum(1) / 2
    misfit += (gaps(extents.log()).flip(0) / SAME_SIZE).square() / 2
    misfit += (gaps(centres) / (REACH * extents.mean(0))[:, None]).square().sum(0)
    is_other = (gaps(labels) == 0) & (gaps(torch.arange(len(boxes))) != 0)
    evidence = (-misfit).clamp(min=-30).exp() * is_other * scores[sure]  # (2, N, K)

    weights = PULL * evidence * scores[sure]
    moves = (shifts * weights[:, None]).sum(3) / (weights.sum(2) + scores.square())[:, None]
    support = evidence.amax(2).sum(0)
    return boxes + moves.permute(2, 1, 0).flatten(1), 1 - (1 - scores) ** (1 + support)
