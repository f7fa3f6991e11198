"""Joining what overlapping tiles saw, so that no object is cut or doubled at a seam."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from facade.models.arrays import paired_iou
from facade.structures import Array, Instances, Mask, Size

LATER_NEIGHBOURS = [(0, 1), (1, -1), (1, 0), (1, 1)]


@dataclass(frozen=True, eq=False)
class Tile:
    found: Instances  # in the photo's pixels
    frame: Array
    core: Array


def joined(tiles: dict[tuple[int, int], Tile], size: Size, margin: float) -> Instances:
    """One object for each group of sightings: the clearest, or all joined if each is cut."""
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
    return Instances.concatenate(objects).surest_first()


def _groups(tiles: dict[tuple[int, int], Tile]) -> list[Array]:
    """The numbers of each object's sightings, counted through all the tiles."""
    ends = np.cumsum([len(tile.found) for tile in tiles.values()])
    first = {key: end - len(tiles[key].found) for key, end in zip(tiles, ends, strict=True)}
    sightings = DisjointSet(range(ends[-1]))
    for key, (down, across) in itertools.product(tiles, LATER_NEIGHBOURS):
        beside = key[0] + down, key[1] + across
        if beside in tiles:
            for ours, theirs in _same_objects(tiles[key], tiles[beside]):
                sightings.merge(first[key] + ours, first[beside] + theirs)
    return [np.array(sorted(group)) for group in sightings.subsets()]


def _same_objects(tile: Tile, other: Tile) -> Array:
    """Pairs of sightings that agree where both tiles can see."""
    low = np.tile(np.maximum(tile.frame[:2], other.frame[:2]), 2)
    high = np.tile(np.minimum(tile.frame[2:], other.frame[2:]), 2)
    ours, theirs = (each.found.boxes.clip(low, high) for each in (tile, other))
    same_class = tile.found.labels[:, None] == other.found.labels
    return np.argwhere((paired_iou(ours[:, None], theirs) > 0.4) & same_class)


def _united(pieces: Instances) -> Instances:
    whole = Instances.from_masks([Mask.union(pieces.masks)], pieces.labels[:1])
    return replace(whole, scores=pieces.scores.max(keepdims=True))
