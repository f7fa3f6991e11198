"""Predicting on a photo in overlapping tiles, with no object cut or doubled at a seam."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from torchvision.ops import box_iou

from facade.models.weights import Model
from facade.structures import Array, ClassMap, Instances, Mask, Prediction, Size

OVERLAP = 0.22  # of a tile's side


@dataclass(frozen=True)
class _Span:
    """A tile along one axis. Cores do not overlap, and cover the photo."""

    start: int
    end: int
    core_start: int
    core_end: int


def _spans(length: int, side: int) -> list[_Span]:
    overlap = round(OVERLAP * side)
    count = max(math.ceil((length - overlap) / (side - overlap)), 1)
    seams = np.linspace(overlap / 2, length - overlap / 2, count + 1).astype(int).tolist()
    cores = itertools.pairwise([0, *seams[1:-1], length])
    return [_Span(max(a - overlap // 2, 0), min(b + overlap // 2, length), a, b) for a, b in cores]


def predict_in_tiles(
    model: Model, photo: Array, scale: float, side: int, min_score: float
) -> Prediction:
    """`side` is the most that a tile measures, in the photo's pixels."""
    size = Size(*photo.shape[:2])
    ids = np.zeros(size, np.uint8) if model.network.regions else None
    # A piece of an object may score less than the whole, and is needed to join it up.
    tiles, faintest = {}, min_score / 2 if max(size) > side else min_score
    for (row, y), (column, x) in itertools.product(*(enumerate(_spans(n, side)) for n in size)):
        seen = model.predict(photo[y.start : y.end, x.start : x.end], scale, faintest)
        if ids is not None and seen.class_map:
            core = seen.class_map.ids[y.core_start - y.start :, x.core_start - x.start :]
            target = ids[y.core_start : y.core_end, x.core_start : x.core_end]
            target[:] = core[: target.shape[0], : target.shape[1]]
        if seen.instances is not None:
            found = seen.instances.shifted(x.start, y.start)
            frame = np.array([x.start, y.start, x.end, y.end])
            tiles[row, column] = _Tile(
                found, frame, np.array([x.core_start, y.core_start, x.core_end, y.core_end])
            )
    class_map = None if ids is None else ClassMap(ids, model.network.regions)
    objects = _joined(tiles, size, margin=6 / scale) if tiles else None
    return Prediction(objects, class_map).above(min_score)


@dataclass(frozen=True, eq=False)
class _Tile:
    found: Instances  # in the photo's pixels
    frame: Array
    core: Array


def _joined(tiles: dict[tuple[int, int], _Tile], size: Size, margin: float) -> Instances:
    """One object for each group of sightings: the clearest, or all joined if each is cut."""
    if len(tiles) == 1:
        return tiles[0, 0].found
    everything = Instances.concatenate([tile.found for tile in tiles.values()])
    boxes, counts = everything.boxes, [len(tile.found) for tile in tiles.values()]
    frames = np.repeat([tile.frame for tile in tiles.values()], counts, axis=0)
    cores = np.repeat([tile.core for tile in tiles.values()], counts, axis=0)
    at_border = frames == (0, 0, size.width, size.height)
    clearance = np.where(at_border, np.inf, np.abs(boxes - frames)).min(1)
    in_core = np.all((boxes[:, 2:] > cores[:, :2]) & (boxes[:, :2] < cores[:, 2:]), axis=1)

    objects = [everything[:0]]
    for group in _groups(tiles):
        if in_core[group].any():
            clearest = group[clearance[group].argmax()]
            is_whole = clearance[clearest] > margin
            objects.append(everything[[clearest]] if is_whole else _united(everything[group]))
    joined = Instances.concatenate(objects)
    return joined[np.argsort(-joined.scores, kind="stable")]


def _groups(tiles: dict[tuple[int, int], _Tile]) -> list[Array]:
    """Sightings are of one object if they agree where both their tiles can see."""
    ends = np.cumsum([len(tile.found) for tile in tiles.values()])
    first = {key: end - len(tiles[key].found) for key, end in zip(tiles, ends, strict=True)}
    leader = list(range(ends[-1]))

    def root(index: int) -> int:
        while leader[index] != index:
            index = leader[index]
        return index

    for (key, tile), step in itertools.product(tiles.items(), [(0, 1), (1, -1), (1, 0), (1, 1)]):
        beside = key[0] + step[0], key[1] + step[1]
        if other := tiles.get(beside):
            low = np.tile(np.maximum(tile.frame[:2], other.frame[:2]), 2)
            high = np.tile(np.minimum(tile.frame[2:], other.frame[2:]), 2)
            overlaps = box_iou(
                *(torch.from_numpy(t.found.boxes.clip(low, high)) for t in (tile, other))
            )
            same = (overlaps.numpy() > 0.4) & (tile.found.labels[:, None] == other.found.labels)
            for ours, theirs in np.argwhere(same):
                leader[root(first[beside] + theirs)] = root(first[key] + ours)
    groups = defaultdict(list)
    for index in range(len(leader)):
        groups[root(index)].append(index)
    return [np.array(group) for group in groups.values()]


def _united(pieces: Instances) -> Instances:
    corners = np.array([mask.box for mask in pieces.masks])
    (x0, y0), (x1, y1) = corners[:, :2].min(0).tolist(), corners[:, 2:].max(0).tolist()
    mask = Mask(x0, y0, pieces.shifted(-x0, -y0).union(Size(y1 - y0, x1 - x0)))
    return replace(
        Instances.from_masks([mask], pieces.labels[:1]), scores=pieces.scores.max(keepdims=True)
    )
