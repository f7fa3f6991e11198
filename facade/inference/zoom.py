"""Choosing the scale at which to look at a photo.

A network knows windows of a certain size. A phone's photo of one house and an orthophoto of a
whole street may have the same pixels, so only the windows in them can tell the two apart.
"""

import numpy as np

from facade.inference.tiling import predict_in_tiles
from facade.inference.weights import Model
from facade.structures import Array, Prediction, Size

# In units of the side of the network's usual view. Shown windows that are far too small, a
# network reports a few false ones of the SMALL size, so only a CLEAR size proves the scale.
SMALL, CLEAR, USUAL, TILE = 1 / 32, 1 / 22, 1 / 16, 1.6
FEWEST_WINDOWS, LEAST_SHARE = 6, 0.01
FAR = 0.12  # below this scale, whole facades can pass for clear windows
WORTHWHILE = 1.3  # a second look must be so much closer


def predict_at_best_scale(model: Model, photo: Array, min_score: float) -> Prediction:
    # The scale is judged by the sure windows, whichever of them are wanted.
    return _best_look(model, photo, min(min_score, model.description.min_score)).above(min_score)


def _best_look(model: Model, photo: Array, min_score: float) -> Prediction:
    size, side = Size(*photo.shape[:2]), model.description.resizing.side
    whole = model.description.resizing.scale(size)
    # A large photo is never enlarged, so time grows no faster than its pixels.
    closest = 2.0 if whole > 0.5 else 1.0

    def look(scale: float) -> tuple[Prediction, Array]:
        found = predict_in_tiles(model, photo, scale, _tile_side(size, side, scale), min_score)
        return found, _window_sides(model, found)

    first, sides = look(whole)
    covered = np.sum(sides**2)
    enough = (SMALL if whole > 0.6 else CLEAR) * side / whole
    is_clear = covered > LEAST_SHARE * size.height * size.width and np.median(sides) >= enough
    if is_clear and whole > FAR:
        return first
    start = whole if whole > FAR else closest / 2
    scale = _probed_scale(model, photo, start, closest) if closest > WORTHWHILE * whole else 0
    if scale < WORTHWHILE * whole:
        return first
    second, closer_sides = look(scale)
    # Seen from too close, panes and bricks pass for windows, but they cover less.
    return second if np.sum(closer_sides**2) > 0.8 * covered else first


def _probed_scale(model: Model, photo: Array, scale: float, closest: float) -> float:
    """Step closer until the windows are clear. 0 if there are none."""
    side, sure = model.description.resizing.side, model.description.min_score
    while scale < closest:
        scale = min(2.5 * scale, closest)
        seen = (model.predict(part, scale, sure) for part in _probes(photo, round(side / scale)))
        sides = np.concatenate([_window_sides(model, prediction) for prediction in seen])
        if len(sides) >= FEWEST_WINDOWS:
            typical = float(np.median(sides))
            if scale == closest or typical * scale >= CLEAR * side:
                return min(USUAL * side / typical, closest)
    return 0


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
