"""Windows come in rows and columns, so each is evidence for the others.

This is the idea of DeepWindows' relation module, with nothing to learn. N boxes, K sure ones.
"""

import numpy as np

from facade.structures import Array

SURE = 0.2  # the score from which a box counts as a neighbour
TOLERANCE = 0.07  # of a box's extent: how well two edges must line up
SAME_SIZE = 0.16  # and how well the other extent must agree, as a logarithm
REACH = 4  # in box sizes
PULL = 1.5  # a neighbour's say in an edge, against the box's own


def lined_up(boxes: Array, labels: Array, scores: Array) -> tuple[Array, Array]:
    """Edges move towards those that nearly share their line, and such boxes become surer.

    A box with no neighbour stays as it is.
    """
    sure = np.flatnonzero(scores >= SURE)
    if not len(sure):
        return boxes, scores
    corners = boxes.reshape(-1, 2, 2).T  # (x or y, near or far, N)
    extents, centres = (corners[:, 1] - corners[:, 0]).clip(min=1e-3), corners.mean(1)

    def gaps(values: Array) -> Array:
        values = np.ascontiguousarray(values)
        return values[..., None, sure] - values[..., None]  # (..., N, K)

    shifts = gaps(corners)
    misfit = np.square(shifts / (TOLERANCE * (extents + 4))[:, None, :, None]).sum(1) / 2
    misfit += np.square(gaps(np.log(extents))[::-1] / SAME_SIZE) / 2
    misfit += np.square(gaps(centres) / (REACH * extents.mean(0))[:, None]).sum(0)
    is_other = (gaps(labels) == 0) & (gaps(np.arange(len(boxes))) != 0)
    evidence = np.exp(-misfit.clip(max=30)) * is_other * scores[sure]  # (2, N, K)

    weights = PULL * evidence * scores[sure]
    moves = (shifts * weights[:, None]).sum(3) / (weights.sum(2) + scores**2)[:, None]
    support = evidence.max(2).sum(0)
    return boxes + moves.T.reshape(-1, 4), 1 - (1 - scores) ** (1 + support)
