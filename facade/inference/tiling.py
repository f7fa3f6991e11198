"""Predicting on a photo in overlapping tiles."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from facade.inference.seams import Tile, joined
from facade.models.model import Model
from facade.structures import Array, ClassMap, Prediction, Size

OVERLAP = 0.22  # of a tile's side


@dataclass(frozen=True)
class _Span:
    """A tile along one axis. Cores do not overlap, and cover the photo."""

    start: int
    end: int
    core_start: int
    core_end: int

    @property
    def core(self) -> slice:
        return slice(self.core_start, self.core_end)

    @property
    def core_in_tile(self) -> slice:
        return slice(self.core_start - self.start, self.core_end - self.start)


def _spans(length: int, side: int) -> list[_Span]:
    overlap = round(OVERLAP * side)
    count = max(math.ceil((length - overlap) / (side - overlap)), 1)
    seams = np.linspace(overlap / 2, length - overlap / 2, count + 1).astype(int).tolist()
    cores = itertools.pairwise([0, *seams[1:-1], length])
    return [_Span(max(a - overlap // 2, 0), min(b + overlap // 2, length), a, b) for a, b in cores]


def predict_in_tiles(
    model: Model, photo: Array, scale: float, side: int, min_score: float
) -> Prediction:
    """`side` is the most that a tile measures, in the photo's pixels. Tiles show no walls."""
    size = Size(*photo.shape[:2])
    if max(size) <= side:
        return model.predict(photo, scale, min_score)
    ids = np.zeros(size, np.uint8)
    tiles = {}
    for (row, y), (column, x) in itertools.product(*(enumerate(_spans(n, side)) for n in size)):
        # A piece of an object may score less than the whole, and is needed to join it up.
        seen = model.predict(photo[y.start : y.end, x.start : x.end], scale, min_score / 2)
        if seen.class_map:
            ids[y.core, x.core] = seen.class_map.ids[y.core_in_tile, x.core_in_tile]
        if seen.instances is not None:
            frame = np.array([x.start, y.start, x.end, y.end])
            core = np.array([x.core_start, y.core_start, x.core_end, y.core_end])
            tiles[row, column] = Tile(seen.instances.shifted(x.start, y.start), frame, core)
    objects = joined(tiles, size, margin=6 / scale) if tiles else None
    class_map = ClassMap(ids, model.regions) if model.regions else None
    return Prediction(objects, class_map).above(min_score)
