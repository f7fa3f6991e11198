"""Choosing the scale at which to look at a photo.

A network knows windows of a certain size. A phone's photo of one house and an orthophoto of a
whole street may have the same pixels, so only the windows in them can tell the two apart.
"""

import numpy as np

from facade.inference.tiling import predict_in_tiles
from facade.inference.weights import Model
from facade.structures import Array, Prediction, Size

# In units of the side of the network's usual view.
SMALLEST_WINDOW, USUAL_WINDOW, TILE = 1 / 32, 1 / 19, 1.6
FEWEST_WINDOWS = 3


def predict_at_best_scale(model: Model, photo: Array, min_score: float) -> Prediction:
    size, side = Size(*photo.shape[:2]), model.description.resizing.side
    whole = model.description.resizing.scale(size)
    # A large photo is never enlarged, so time grows no faster than its pixels.
    closest = max(1.0, min(2.0, 4 * whole))

    def look(scale: float) -> Prediction:
        return predict_in_tiles(model, photo, scale, _tile_side(size, side, scale), min_score)

    first = look(whole)
    if closest < 1.3 * whole:
        return first
    sides = _window_sides(model, first)
    if len(sides) >= FEWEST_WINDOWS and np.median(sides) * whole >= SMALLEST_WINDOW * side:
        return first

    # Too small to be seen well, or at all: step closer for as long as they stay small.
    scale = whole
    while scale < closest:
        scale = min(2.5 * scale, closest)
        sides = np.concatenate(
            [
                _window_sides(model, model.predict(part, scale))
                for part in _probes(photo, round(side / scale))
            ]
        )
        if len(sides) >= 2 * FEWEST_WINDOWS and (
            scale == closest or np.median(sides) * scale >= SMALLEST_WINDOW * side
        ):
            wanted = min(USUAL_WINDOW * side / np.median(sides), closest)
            return look(wanted) if wanted > 1.3 * whole else first
    return first


def _tile_side(size: Size, side: int, scale: float) -> int:
    """A photo that fits the area of one tile is not cut, whatever its shape."""
    tile = round(TILE * side / scale)
    return max(size) if size.height * size.width <= tile**2 else tile


def _window_sides(model: Model, prediction: Prediction) -> Array:
    """The size of each sure window, in the photo's pixels."""
    found = model.objects(prediction).named("window")
    boxes = found.boxes[found.scores >= model.description.min_score]
    return np.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(1))


def _probes(photo: Array, side: int) -> list[Array]:
    """Up to five squares spread over the photo."""
    slack = np.maximum(np.subtract(photo.shape[:2], side), 0)
    spots = [(0.5, 0.5), (0.3, 0.1), (0.9, 0.3), (0.1, 0.7), (0.7, 0.9)]
    count = int(np.clip(photo.shape[0] * photo.shape[1] / side**2 / 3, 1, len(spots)))
    return [photo[y : y + side, x : x + side] for y, x in (slack * spots[:count]).astype(int)]
