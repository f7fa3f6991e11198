"""From a photo to a result, with any of the models."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

from facade.deploy.loading import load_model
from facade.errors import FacadeError
from facade.images import eight_bit, read_photo, rgb_pixels, upright_pixels
from facade.inference.detector import Detector
from facade.measure.survey import survey
from facade.models.weights import weights_path
from facade.structures import Array
from facade.survey.result import Result

Photo = str | os.PathLike[str] | Image.Image | Array


class Predictor:
    def __init__(
        self, weights: str | Path, min_score: float | None, tile: int | None, device: str = "auto"
    ) -> None:
        self.path = weights_path(weights)
        self.model = load_model(self.path, device)
        self.find = Detector(self.model, min_score, tile)
        self.min_score, self.tile = self.find.min_score, tile

    def __call__(
        self, photo: Photo, width_m: float | None = None, height_m: float | None = None
    ) -> Result:
        """`photo` is a path, a PIL image or an RGB array. The facade's size gives metres."""
        image = _pixels(photo)
        prediction = self.find(image)
        found = self.model.objects(prediction)
        measured = survey(image, found, prediction.class_map, width_m, height_m)
        return Result(image, found, prediction.class_map, measured)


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
