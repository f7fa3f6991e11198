"""Each opening counts once, as one class, however often a network found it."""

import numpy as np
import shapely

from facade.classes import OPENINGS
from facade.structures import Array, Instances

SAME = 0.6  # the overlap from which two masks are of one opening
WITHIN = 0.8  # of a pane's pixels lie on the opening that holds it


def counted_once(found: Instances, sure: float) -> Instances:
    """Surest first. An opening under the score `sure` displaces no other."""
    found = found.surest_first()
    keep = np.ones(len(found), bool)
    for surer, other in _touching_openings(found):
        is_open = keep[surer] and keep[other] and found.scores[surer] >= sure
        if is_open and (spare := _spare(found, surer, other, sure)) is not None:
            keep[spare] = False
    return found[keep]


def _touching_openings(found: Instances) -> list[list[int]]:
    """Pairs of numbers, the lower first and in order."""
    openings = np.flatnonzero(np.isin(found.labels, OPENINGS))
    boxes = shapely.box(*found.boxes[openings].T)
    pairs: Array = openings[shapely.STRtree(boxes).query(boxes)].T
    return sorted(pairs[pairs[:, 0] < pairs[:, 1]].tolist())


def _spare(found: Instances, surer: int, other: int, sure: float) -> int | None:
    """Which of two is the other again, or a pane of it, if either is."""
    smaller, larger = sorted((surer, other), key=lambda number: found.masks[number].area)
    small, large = found.masks[smaller], found.masks[larger]
    shared = small.within(large).area
    if shared > SAME * (small.area + large.area - shared):
        return other
    if shared < WITHIN * small.area or found.labels[smaller] == "door":  # as in a shop front
        return None
    # Glass in a door or a shop front is part of it, even where it was the easier to find.
    holds_panes = found.labels[larger] != "window" and found.scores[larger] >= sure
    return smaller if holds_panes else other
