"""How right the main wall is, and what hides it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from facade.structures import (
    Array,
    Prediction,
    Sample,
    Size,
    Wall,
    box_corners,
    warp,
    whole_storeys,
)

RIGHT_FROM = 0.8  # the IoU of a wall that counts as right
RATIO_TOLERANCE = 0.05
SQUARE = Size(512, 512)


@dataclass(frozen=True)
class Reported:
    """What the product says of wall 1, once it is measured."""

    window_share: float  # the windows in sight, over the whole wall
    is_flagged: bool
    storeys: int | None = None


@dataclass(frozen=True)
class WallComparison:
    """A photo's wall 1 against the labelled wall that it overlaps most."""

    has_wall: bool
    is_given_one: bool
    overlap: float = 0
    storeys_exact: bool | None = None  # None where the labels do not say
    true_share: float | None = None  # of windows, where they are labelled
    reported: Reported | None = None


def compare_walls(
    sample: Sample, prediction: Prediction, reported: Reported | None = None
) -> WallComparison | None:
    if sample.walls is None or prediction.walls is None:
        return None
    if not sample.walls:
        return WallComparison(False, bool(prediction.walls))
    if not prediction.walls:
        return WallComparison(True, False, 0, False, _window_share(sample, sample.walls[0]))
    found = prediction.walls[0]
    truth, overlap = best_match(found, sample.walls, sample.size)
    storeys = reported.storeys if reported else whole_storeys(found.storeys or 0)
    is_exact = storeys == truth.storeys if truth.storeys else None
    return WallComparison(True, True, overlap, is_exact, _window_share(sample, truth), reported)


def _window_share(sample: Sample, wall: Wall) -> float | None:
    """Perspective is taken out where the wall has four corners, and none on the photo's edge."""
    if "window" not in sample.labelled:
        return None
    windows, corners = sample.instances.named("window").union(sample.size), wall.outline
    is_whole = (corners > 1).all() and (corners < np.subtract(sample.size[::-1], 1)).all()
    if len(corners) == 4 and is_whole:
        square = box_corners(np.array([0, 0, *SQUARE], float))
        to_square, _ = cv2.findHomography(corners, square)
        return float(warp(windows.view(np.uint8), to_square, SQUARE, nearest=True).mean())
    return float(windows[_pixels(wall, sample.size)].mean())


def best_match(found: Wall, labelled: Sequence[Wall], size: Size) -> tuple[Wall, float]:
    pixels = _pixels(found, size)
    overlaps = [
        np.count_nonzero(pixels & other) / (np.count_nonzero(pixels | other) or 1)
        for other in (_pixels(wall, size) for wall in labelled)
    ]
    return labelled[int(np.argmax(overlaps))], float(max(overlaps))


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
    values: dict[str, Sequence[float]] = {
        "wall_right": [photo.overlap >= RIGHT_FROM for photo in with_wall],
        "wall_iou": [photo.overlap for photo in with_wall],
        "storeys_exact": [p.storeys_exact for p in with_wall if p.storeys_exact is not None],
        "false_walls": [photo.is_given_one for photo in photos if not photo.has_wall],
    }
    if any(photo.reported for photo in photos):
        unflagged = [p for p in with_wall if p.reported and not p.reported.is_flagged]
        errors = _ratio_errors(with_wall)
        values |= {
            "unflagged": [bool(p.reported and not p.reported.is_flagged) for p in with_wall],
            "unflagged_right": [photo.overlap >= RIGHT_FROM for photo in unflagged],
            "ratio_within": [error <= RATIO_TOLERANCE for error in errors],
            "unflagged_ratio_within": [e <= RATIO_TOLERANCE for e in _ratio_errors(unflagged)],
            "ratio_error": [error for error in errors if math.isfinite(error)],
            "median_ratio_error": _errors_of_the_median(with_wall),
        }
    return {key: float(np.mean(each)) for key, each in values.items() if each}


def _ratio_errors(photos: Sequence[WallComparison]) -> list[float]:
    return [
        abs(photo.reported.window_share - photo.true_share) if photo.reported else math.inf
        for photo in photos
        if photo.true_share is not None
    ]


def _errors_of_the_median(photos: Sequence[WallComparison]) -> list[float]:
    """Of always giving one answer, chosen with the labels in hand."""
    shares = [photo.true_share for photo in photos if photo.true_share is not None]
    return np.abs(np.subtract(shares, np.median(shares))).tolist() if shares else []


def hidden_scores(shares: Sequence[tuple[float, float]]) -> dict[str, float]:
    """The mean error, over that of always saying 0."""
    truth, found = np.reshape(shares, (-1, 2)).T
    return {"hidden_error": float(np.abs(found - truth).sum() / truth.sum())} if truth.any() else {}
