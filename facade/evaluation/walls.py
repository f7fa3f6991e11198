"""How right the main wall is, and what hides it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from facade.structures import Array, Prediction, Sample, Size, Wall

RIGHT_FROM = 0.8  # the IoU of a wall that counts as right


@dataclass(frozen=True)
class WallComparison:
    """A photo's wall 1 against the labelled wall that it overlaps most."""

    has_wall: bool
    is_given_one: bool
    overlap: float = 0
    storeys_exact: bool | None = None  # None where the labels do not say


def compare_walls(sample: Sample, prediction: Prediction) -> WallComparison | None:
    if sample.walls is None or prediction.walls is None:
        return None
    if not (sample.walls and prediction.walls):
        return WallComparison(
            bool(sample.walls), bool(prediction.walls), 0, False if sample.walls else None
        )
    found = prediction.walls[0]
    truth, overlap = best_match(found, sample.walls, sample.size)
    is_exact = max(round(found.storeys or 0), 1) == truth.storeys if truth.storeys else None
    return WallComparison(True, True, overlap, is_exact)


def best_match(found: Wall, labelled: Sequence[Wall], size: Size) -> tuple[Wall, float]:
    pixels = _pixels(found, size)
    overlaps = [
        np.sum(pixels & other) / max(np.sum(pixels | other), 1)
        for other in (_pixels(wall, size) for wall in labelled)
    ]
    return labelled[np.argmax(overlaps)], float(max(overlaps))


def hidden_shares(sample: Sample, prediction: Prediction) -> tuple[float, float] | None:
    """The share of wall 1 that is hidden: by the labels, and by the model."""
    if sample.hidden is None or prediction.hidden is None or not prediction.walls:
        return None
    inside = _pixels(prediction.walls[0], sample.size)
    found = cv2.resize(
        prediction.hidden.view(np.uint8), sample.size[::-1], interpolation=cv2.INTER_NEAREST_EXACT
    )
    return float(np.mean(sample.hidden[inside] == 1)), float(np.mean(found[inside]))


def _pixels(wall: Wall, size: Size) -> Array:
    pixels = np.zeros(size, bool)
    wall.mask(size).paint(pixels, True)
    return pixels


def wall_scores(photos: Sequence[WallComparison]) -> dict[str, float]:
    with_wall = [photo for photo in photos if photo.has_wall]
    values = {
        "wall_right": [photo.overlap >= RIGHT_FROM for photo in with_wall],
        "wall_iou": [photo.overlap for photo in with_wall],
        "storeys_exact": [p.storeys_exact for p in with_wall if p.storeys_exact is not None],
        "false_walls": [photo.is_given_one for photo in photos if not photo.has_wall],
    }
    return {key: float(np.mean(each)) for key, each in values.items() if each}


def hidden_scores(shares: Sequence[tuple[float, float]]) -> dict[str, float]:
    """The mean error, over that of always saying 0."""
    truth, found = np.reshape(shares, (-1, 2)).T
    return {"hidden_error": float(np.abs(found - truth).sum() / truth.sum())} if truth.any() else {}
