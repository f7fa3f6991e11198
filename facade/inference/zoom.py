"""Choosing the scale at which to look at a photo.

A network knows windows of a certain size. A phone's photo of one house and an orthophoto of a
whole street may have the same pixels, so only the windows in them can tell the two apart.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from facade.inference.tiling import predict_in_tiles
from facade.models.model import Model
from facade.structures import Array, Instances, Prediction, Size

# In units of the side of the network's usual view. Shown windows that are far too small, a
# network reports a few false ones of the SMALL size, so only a CLEAR size proves the scale.
SMALL, CLEAR, USUAL, TILE = 1 / 32, 1 / 22, 1 / 16, 1.6
# From further off, whole facades pass for clear windows, but score little over the threshold.
LEAD = 0.25  # of the way from the threshold to 1, which real windows' median score reaches
FAR = 0.12  # below this scale, no first look is trusted
FEWEST_WINDOWS, LEAST_SHARE = 6, 0.01
WORTHWHILE = 1.3  # a second look must be so much closer


class _Windows(NamedTuple):
    """Those that reach the weights' threshold. Sizes are in the photo's pixels."""

    number: int
    typical_side: float
    are_sure: bool
    area: float
    evidence: float  # their area, weighted by their scores


def predict_at_best_scale(
    model: Model, photo: Array, min_score: float, first: Prediction | None = None
) -> Prediction:
    least = faintest(model, min_score)
    first = first or model.predict(photo, min_score=least)
    return _best_look(model, photo, least, first).above(min_score)


def faintest(model: Model, min_score: float) -> float:
    """The scale is judged by the same windows, whichever of them are wanted."""
    return min(min_score, model.description.min_score)


def _best_look(model: Model, photo: Array, min_score: float, first: Prediction) -> Prediction:
    size, side = Size(*photo.shape[:2]), model.description.resizing.side
    whole = model.description.resizing.scale(size)
    # A large photo is never enlarged, so time grows no faster than its pixels.
    closest = 2.0 if whole > 0.5 else 1.0
    seen = _windows(model, [first])
    are_large = seen.typical_side >= (SMALL if whole > 0.6 else CLEAR) * side / whole
    are_many = seen.area > LEAST_SHARE * size.height * size.width
    if are_large and are_many and seen.are_sure and whole > FAR:
        return first
    start = whole if whole > FAR else closest / 2
    scale = _probed_scale(model, photo, start, closest) if closest > WORTHWHILE * whole else 0
    if scale < WORTHWHILE * whole:
        return first
    second = predict_in_tiles(model, photo, scale, _tile_side(size, side, scale), min_score)
    closer = _windows(model, [second])
    # Seen from too close, panes and bricks pass for windows, but they cover less.
    return second.with_walls_of(first) if closer.evidence > 0.8 * seen.evidence else first


def _probed_scale(model: Model, photo: Array, scale: float, closest: float) -> float:
    """Step closer until the windows are clear. 0 if there are none."""
    side, least = model.description.resizing.side, model.description.min_score
    while scale < closest:
        scale = min(2.5 * scale, closest)
        parts = _probes(photo, round(side / scale))
        seen = _windows(model, (model.predict(part, scale, least) for part in parts))
        is_clear = seen.are_sure and seen.typical_side * scale >= CLEAR * side
        if seen.number >= FEWEST_WINDOWS and (is_clear or scale == closest):
            return min(USUAL * side / seen.typical_side, closest)
    return 0


def _tile_side(size: Size, side: int, scale: float) -> int:
    """A photo that fits the area of one tile is not cut, whatever its shape."""
    tile = round(TILE * side / scale)
    return max(size) if size.height * size.width <= tile**2 else tile


def _windows(model: Model, predictions: Iterable[Prediction]) -> _Windows:
    least = model.description.min_score
    objects = [model.objects(prediction.above(least)) for prediction in predictions]
    found = Instances.concatenate(objects).named("window")
    if not len(found):
        return _Windows(0, 0, False, 0, 0)
    areas = (found.boxes[:, 2:] - found.boxes[:, :2]).prod(1)
    return _Windows(
        number=len(found),
        typical_side=float(np.median(np.sqrt(areas))),
        are_sure=bool(np.median(found.scores) >= least + LEAD * (1 - least)),
        area=float(areas.sum()),
        evidence=float(areas @ found.scores**2),
    )


def _probes(photo: Array, side: int) -> list[Array]:
    """Up to five squares spread over the photo."""
    slack = np.maximum(np.subtract(photo.shape[:2], side), 0)
    spots = [(0.5, 0.5), (0.3, 0.1), (0.9, 0.3), (0.1, 0.7), (0.7, 0.9)]
    count = int(np.clip(photo.shape[0] * photo.shape[1] / side**2 / 3, 1, len(spots)))
    return [photo[y : y + side, x : x + side] for y, x in (slack * spots[:count]).astype(int)]
