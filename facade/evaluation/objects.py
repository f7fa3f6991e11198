"""One photo's true and found objects, and the parts of it that can be scored apart."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from facade.structures import Array, Size

Annotation = dict[str, Any]
PART = 100  # objects, true and found. COCO's matching compares every pair in a part.


@dataclass(frozen=True)
class Objects:
    """COCO's annotations, whose masks are run-length coded."""

    size: Size
    truth: list[Annotation]
    found: list[Annotation]

    def surest(self, count: int) -> Objects:
        """So many found objects of each class."""
        by_class = defaultdict(list)
        for item in sorted(self.found, key=lambda item: -item["score"]):
            by_class[item["label"]].append(item)
        return replace(self, found=[item for items in by_class.values() for item in items[:count]])

    @cached_property
    def parts(self) -> list[Objects]:
        return [
            Objects(self.size, [self.truth[n] for n in truth], [self.found[n] for n in found])
            for truth, found in self.groups
        ]

    @cached_property
    def groups(self) -> list[tuple[Array, Array]]:
        """The numbers of each part's true and found objects. No match crosses two parts."""
        true_count, count = len(self.truth), len(self.truth) + len(self.found)
        part = np.zeros(count, int)
        if count > PART:
            true, found = _possible_matches(self.truth, self.found)
            links = coo_array((np.ones(len(true)), (true, found + true_count)), (count, count))
            cluster = connected_components(links, directed=False)[1]
            part = (np.bincount(cluster).cumsum() // PART)[cluster]
        order = np.argsort(part, kind="stable")
        members = np.split(order, np.flatnonzero(np.diff(part[order])) + 1)
        return [(n[n < true_count], n[n >= true_count] - true_count) for n in members]


def _possible_matches(truth: list[Annotation], found: list[Annotation]) -> Array:
    """(2, M) pairs that touch, and whose boxes or masks are near enough in size to half overlap."""
    (true_boxes, true_areas), (boxes, areas) = _boxes_and_areas(truth), _boxes_and_areas(found)
    pairs = shapely.STRtree(boxes).query(true_boxes)
    ours, theirs = areas[pairs[1]], true_areas[pairs[0]]
    return pairs[:, (2 * np.minimum(ours, theirs) >= np.maximum(ours, theirs)).any(1)]


def _boxes_and_areas(items: list[Annotation]) -> tuple[Array, Array]:
    """(N,) boxes, wide enough for their masks, and the (N, 2) areas of both."""
    x, y, width, height = np.reshape([item["bbox"] for item in items], (-1, 4)).T
    areas = np.column_stack([width * height, [item["area"] for item in items]])
    return shapely.box(x - 1, y - 1, x + width + 1, y + height + 1), areas
