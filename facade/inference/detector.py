"""From a photo's pixels to a Prediction, with any model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from facade.errors import FacadeError
from facade.inference.openings import counted_once
from facade.inference.tiling import predict_in_tiles
from facade.inference.zoom import faintest, predict_at_best_scale
from facade.models.model import Model
from facade.structures import Array, Prediction, Size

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

    def __call__(self, image: Array, first_look: Prediction | None = None) -> Prediction:
        """`image` is (H, W, 3) uint8. The answer always has instances, surest first.

        `first_look` is the model's prediction on the whole photo, if that has been made already.
        """
        if self.tile is None:
            prediction = predict_at_best_scale(self.model, image, self.min_score, first_look)
        else:
            prediction = self._in_given_tiles(image, self.tile)
        found = self.model.objects(prediction)
        found = counted_once(found, self.model.description.min_score)
        return replace(prediction, instances=found)

    def first_looks(self, images: Sequence[Array]) -> Sequence[Prediction | None]:
        if self.tile is not None:
            return [None] * len(images)
        return self.model.predict_all(images, faintest(self.model, self.min_score))

    def _in_given_tiles(self, image: Array, tile: int) -> Prediction:
        size = Size(*image.shape[:2])
        side = tile or max(size)
        scale = self.model.description.resizing.scale(Size(*np.minimum(size, side).tolist()))
        tiled = predict_in_tiles(self.model, image, scale, side, self.min_score)
        if tiled.walls is None and self.model.finds_walls:
            return tiled.with_walls_of(self.model.predict(image, min_score=1))
        return tiled
