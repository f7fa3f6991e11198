"""From a photo to a result, with any of the models."""

import os
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torchvision.ops import box_iou

from facade.classes import OPENINGS
from facade.errors import FacadeError
from facade.images import eight_bit, read_photo, rgb_pixels, upright_pixels
from facade.inference.exported import load_any
from facade.inference.result import Result
from facade.inference.tiling import predict_in_tiles
from facade.inference.weights import weights_path
from facade.inference.zoom import predict_at_best_scale
from facade.measure.survey import survey
from facade.models.folding import fold_batch_norms
from facade.structures import Array, Instances, Prediction, Size

Photo = str | os.PathLike[str] | Image.Image | Array
SMALLEST_TILE = 128


class Predictor:
    def __init__(self, weights: str | Path, min_score: float | None, tile: int | None) -> None:
        if min_score is not None and not 0 <= min_score <= 1:
            raise FacadeError(f"the minimum score is {min_score}, but scores run from 0 to 1")
        if tile and tile < SMALLEST_TILE:
            raise FacadeError(
                f"the tile is {tile} pixels; give at least {SMALLEST_TILE}, or 0 for none"
            )
        self.path = weights_path(weights)
        self.model = load_any(self.path)
        fold_batch_norms(self.model.network)
        self.min_score = self.model.description.min_score if min_score is None else min_score
        self.tile = tile

    def __call__(
        self, photo: Photo, width_m: float | None = None, height_m: float | None = None
    ) -> Result:
        """`photo` is a path, a PIL image or an RGB array. The facade's size gives metres."""
        image = _pixels(photo)
        prediction = self.find(image)
        found = self.model.objects(prediction)
        found = _one_class_an_opening(found, self.model.description.min_score)
        measured = survey(image, found, prediction.class_map, width_m, height_m)
        return Result(image, found, prediction.class_map, measured)

    def find(self, image: Array) -> Prediction:
        """Objects and the class map alone, from (H, W, 3) uint8 pixels."""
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


def _pixels(photo: Photo) -> Array:
    if isinstance(photo, str | os.PathLike):
        return read_photo(Path(photo).expanduser())
    if isinstance(photo, Image.Image):
        return upright_pixels(photo)
    array = np.asarray(photo)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise FacadeError(f"an array of shape {array.shape} is not a photo: (height, width, 3) is")
    return rgb_pixels(Image.fromarray(eight_bit(array)))
