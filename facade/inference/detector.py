"""From a photo's pixels to a Prediction, with any model."""

from dataclasses import replace

import numpy as np
import torch
from torchvision.ops import box_iou

from facade.classes import OPENINGS
from facade.errors import FacadeError
from facade.inference.tiling import predict_in_tiles
from facade.inference.zoom import predict_at_best_scale
from facade.models.weights import Model
from facade.structures import Array, Instances, Prediction, Size

SMALLEST_TILE = 128


class Detector:
    """`min_score` defaults to the weights' own threshold, and `tile` to what the windows need."""

    def __init__(
        self, model: Model, min_score: float | None = None, tile: int | None = None
    ) -> None:
        if min_score is not None and not 0 <= min_score <= 1:
            raise FacadeError(f"the minimum score is {min_score}, but scores run from 0 to 1")
        if tile and tile < SMALLEST_TILE:
            raise FacadeError(
                f"the tile is {tile} pixels; give at least {SMALLEST_TILE}, or 0 for none"
            )
        self.model = model
        self.min_score = model.description.min_score if min_score is None else min_score
        self.tile = tile

    def __call__(self, image: Array) -> Prediction:
        """`image` is (H, W, 3) uint8. The answer always has instances, surest first."""
        prediction = self._at_chosen_scale(image)
        found = self.model.objects(prediction)
        found = _one_class_an_opening(found, self.model.description.min_score)
        return replace(prediction, instances=found)

    def _at_chosen_scale(self, image: Array) -> Prediction:
        if self.tile is None:
            return predict_at_best_scale(self.model, image, self.min_score)
        size = Size(*image.shape[:2])
        side = self.tile or max(size)
        scale = self.model.description.resizing.scale(Size(*np.minimum(size, side).tolist()))
        return predict_in_tiles(self.model, image, scale, side, self.min_score)


def _one_class_an_opening(found: Instances, sure: float) -> Instances:
    """Surest first. An opening found as both a window and a door counts as the likelier."""
    found = found[np.argsort(-found.scores, kind="stable")]
    keep, is_opening = np.ones(len(found), bool), np.isin(found.labels, OPENINGS)
    boxes = torch.from_numpy(found.boxes)
    for rival in np.flatnonzero(is_opening & (found.labels != "window")):
        same = is_opening & (box_iou(boxes[[rival]], boxes)[0].numpy() > 0.6) & keep
        likeliest = same.argmax()
        if found.scores[likeliest] >= sure:
            keep[same & (found.labels != found.labels[likeliest])] = False
    return found[keep]
