"""The objects in one picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from facade.structures.geometry import Array, Size, box_corners, project
from facade.structures.mask import Mask


@dataclass(frozen=True, eq=False)
class Instances:
    """N objects, whose fields are always indexed together."""

    boxes: Array  # (N, 4) x0, y0, x1, y1
    labels: Array  # (N,) class names
    scores: Array  # (N,) 1 for true objects
    masks: Sequence[Mask]

    @classmethod
    def from_masks(cls, masks: Sequence[Mask], labels: Sequence[str] | Array) -> Instances:
        """True objects, boxed by their masks. Empty masks are left out."""
        scores = np.ones(len(masks), np.float32)
        return cls(_boxes_of(masks), np.array(labels, str), scores, masks).visible()

    @classmethod
    def concatenate(cls, parts: Sequence[Instances]) -> Instances:
        return cls(
            np.concatenate([part.boxes for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.scores for part in parts]),
            [mask for part in parts for mask in part.masks],
        )

    def __len__(self) -> int:
        return len(self.masks)

    @cached_property
    def _numbers(self) -> Array:
        return np.arange(len(self))

    def __getitem__(self, keep: Array | list[int] | slice) -> Instances:
        rows = self._numbers[keep]
        masks = [self.masks[row] for row in rows]
        return Instances(self.boxes[rows], self.labels[rows], self.scores[rows], masks)

    def named(self, *names: str) -> Instances:
        return self[np.isin(self.labels, names)]

    def visible(self) -> Instances:
        return self[np.array([mask.bitmap.size > 0 for mask in self.masks], bool)]

    def surest_first(self) -> Instances:
        return self[np.argsort(-self.scores, kind="stable")]

    def with_masks(self, masks: Sequence[Mask]) -> Instances:
        """The same objects, boxed by other masks."""
        return replace(self, boxes=_boxes_of(masks), masks=masks)

    def paint(self, canvas: Array, values: Iterable[int]) -> None:
        """Later objects cover earlier ones."""
        for mask, value in zip(self.masks, values, strict=True):
            mask.paint(canvas, value)

    def union(self, size: Size) -> Array:
        covered = np.zeros(size, bool)
        self.paint(covered, [True] * len(self))
        return covered

    def shifted(self, x: int, y: int) -> Instances:
        masks = [mask.shifted(x, y) for mask in self.masks]
        return replace(self, boxes=self.boxes + np.array([x, y, x, y], np.float32), masks=masks)

    def annotations(self, size: Size) -> list[dict[str, Any]]:
        """Each object with COCO's keys, and its class's name as `label`."""
        fields = self.boxes.tolist(), self.labels.tolist(), self.scores.tolist(), self.masks
        return [
            {
                "label": label,
                "bbox": [x0, y0, x1 - x0, y1 - y0],
                "area": mask.area,
                "score": score,
                "segmentation": mask.rle(size),
            }
            for (x0, y0, x1, y1), label, score, mask in zip(*fields, strict=True)
        ]

    def warped(self, homography: Array, size: Size) -> Instances:
        """The objects in another view."""
        inverse = np.linalg.inv(homography)
        view = project(inverse, box_corners(np.array([0, 0, size.width, size.height], float)))
        near = self[((self.boxes[:, 2:] > view.min(0)) & (self.boxes[:, :2] < view.max(0))).all(1)]
        return near.with_masks([mask.warped(homography, size) for mask in near.masks]).visible()


def _boxes_of(masks: Sequence[Mask]) -> Array:
    return np.array([mask.box for mask in masks], np.float32).reshape(-1, 4)
