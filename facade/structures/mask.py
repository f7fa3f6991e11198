"""One object's pixels, kept local to its box."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import shapely
from pycocotools import mask as coco_mask

from facade.structures.geometry import Array, Size, box_corners, project, translation, warp

MAX_OUTLINE = 2_000_000  # pixels along one object's edges; filling takes 100 bytes for each


@dataclass(frozen=True, eq=False)
class Mask:
    """A small boolean bitmap whose top left corner is at (x, y)."""

    x: int
    y: int
    bitmap: Array

    @classmethod
    def empty(cls) -> Mask:
        return cls(0, 0, np.zeros((0, 0), bool))

    @classmethod
    def tight(cls, x: int, y: int, bitmap: Array) -> Mask:
        """Trim empty borders. A bitmap with nothing set gives a mask of area 0."""
        if not bitmap.size:
            return cls(x, y, np.zeros((0, 0), bool))
        left, top, width, height = cv2.boundingRect(np.ascontiguousarray(bitmap).view(np.uint8))
        return cls(x + left, y + top, bitmap[top : top + height, left : left + width].copy())

    @classmethod
    def from_box(cls, box: Sequence[float] | Array, size: Size) -> Mask:
        x0, y0, x1, y1 = np.clip(np.rint(box), 0, size[::-1] * 2).astype(int).tolist()
        return cls.tight(x0, y0, np.ones((max(y1 - y0, 0), max(x1 - x0, 0)), bool))

    @classmethod
    def from_polygons(cls, polygons: Iterable[Array], size: Size) -> Mask:
        """Fill (n, 2) outlines as COCO does, clipped to the image."""
        parts = [near for part in polygons if len(part) >= 3 for near in _near(part, size)]
        if not parts:
            return cls.empty()
        if sum(np.abs(np.diff(part, axis=0)).sum() for part in parts) > MAX_OUTLINE:
            raise ValueError(f"an outline is longer than the limit of {MAX_OUTLINE:,} pixels")
        points = np.concatenate(parts)
        origin = np.clip(np.floor(points.min(0)), 0, size[::-1]).astype(int)
        width, height = np.clip(np.ceil(points.max(0)), 0, size[::-1]).astype(int) - origin
        if not (width and height):
            return cls.empty()
        local = [(part - origin).ravel().tolist() for part in parts]
        rle = coco_mask.merge(coco_mask.frPyObjects(local, height, width))
        return cls.tight(int(origin[0]), int(origin[1]), coco_mask.decode(rle).astype(bool))

    @classmethod
    def from_rle(cls, rle: dict[str, Any]) -> Mask:
        """From COCO's run lengths, decoding only the columns that hold the object."""
        height, width = rle["size"]
        counts = rle["counts"]
        runs = np.array(counts, np.int64) if isinstance(counts, list) else _decompressed(counts)
        if sum(runs.tolist()) != height * width or runs.min() < 0:
            raise ValueError("a mask's run lengths are negative, or do not add up to its size")
        left = int(runs[0]) // height
        runs[0] -= left * height
        if len(runs) % 2:
            runs[-1] %= height
        columns = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(-1, height)
        return cls.tight(left, 0, columns.T)

    @classmethod
    def union(cls, masks: Sequence[Mask]) -> Mask:
        boxes = np.array([mask.box for mask in masks])
        (x0, y0), (x1, y1) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
        bitmap = np.zeros((y1 - y0, x1 - x0), bool)
        for mask in masks:
            mask.shifted(-x0, -y0).paint(bitmap, True)
        return cls.tight(x0, y0, bitmap)

    @property
    def box(self) -> tuple[int, int, int, int]:
        height, width = self.bitmap.shape
        return self.x, self.y, self.x + width, self.y + height

    @property
    def slices(self) -> tuple[slice, slice]:
        """Where the bitmap lies in an image-sized array."""
        x0, y0, x1, y1 = self.box
        return slice(y0, y1), slice(x0, x1)

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.bitmap))

    def within(self, other: Mask) -> Mask:
        """The pixels that both have. Empty borders are not trimmed."""
        x0, y0 = max(self.x, other.x), max(self.y, other.y)
        first, second = (mask.bitmap[y0 - mask.y :, x0 - mask.x :] for mask in (self, other))
        height, width = np.minimum(first.shape, second.shape)
        return Mask(x0, y0, first[:height, :width] & second[:height, :width])

    def shifted(self, x: int, y: int) -> Mask:
        return Mask(self.x + x, self.y + y, self.bitmap)

    def paint(self, canvas: Array, value: int | Array) -> None:
        canvas[self.slices][self.bitmap] = value

    def warped(self, homography: Array, size: Size) -> Mask:
        corners = project(homography, box_corners(np.array(self.box, float)))
        x0, y0 = np.maximum(np.floor(corners.min(0)), 0).astype(int).tolist()
        x1, y1 = np.minimum(np.ceil(corners.max(0)), size[::-1]).astype(int).tolist()
        if x1 <= x0 or y1 <= y0:
            return Mask.empty()
        local = translation(-x0, -y0) @ homography @ translation(self.x, self.y)
        coverage = warp(self.bitmap * np.uint8(255), local, Size(y1 - y0, x1 - x0))
        return Mask.tight(x0, y0, coverage > 127)

    def outlines(self) -> list[Array]:
        """(n, 2) corners along the outer edge of each connected part."""
        # Contours run through pixel centres; at four times the size those lie on our edges.
        fine = cv2.resize(self.bitmap.view(np.uint8), None, None, 4, 4, cv2.INTER_NEAREST)
        contours, _ = cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = [
            np.rint((part[:, 0] + 0.5) / 4) + np.array([self.x, self.y]) for part in contours
        ]
        return [part[(part != np.roll(part, 1, axis=0)).any(1)] for part in corners]

    def polygon(self) -> Array:
        """The largest part's outline, simplified by up to a pixel so that one can edit it."""
        largest = max(self.outlines(), key=lambda part: cv2.contourArea(part.astype(np.float32)))
        tolerance = min(min(self.bitmap.shape) / 40, 1)
        return cv2.approxPolyDP(largest.astype(np.float32), tolerance, closed=True)[:, 0]

    def rle(self, size: Size) -> dict[str, Any]:
        """COCO's compressed run lengths, without ever building an image-sized array."""
        height, width = self.bitmap.shape
        columns = np.zeros((width, height + 2), bool)
        columns[:, 1:-1] = self.bitmap.T
        column, row = np.divmod(np.flatnonzero(columns[:, 1:] != columns[:, :-1]), height + 1)
        edges = (column + self.x) * size.height + row + self.y
        if height == size.height:  # a run that goes on in the next column has no edge
            values, counts = np.unique(edges, return_counts=True)
            edges = values[counts == 1]
        total = size.height * size.width
        runs = np.diff(np.concatenate([[0], edges[edges < total], [total]]))
        rle = coco_mask.frPyObjects({"size": list(size), "counts": runs.tolist()}, *size)
        return {"size": list(size), "counts": rle["counts"].decode()}


def _near(outline: Array, size: Size) -> list[Array]:
    """Without what lies far outside an image, since filling walks along every edge."""
    reach = max(size)
    if np.abs(outline).max() <= 2 * reach:
        return [outline]
    near = shapely.clip_by_rect(shapely.Polygon(outline), -reach, -reach, 2 * reach, 2 * reach)
    return [shapely.get_coordinates(part.exterior) for part in shapely.get_parts(near) if part.area]


def _decompressed(counts: str | bytes) -> Array:
    """COCO's run lengths, from the text that holds them."""
    codes = np.frombuffer(counts.encode() if isinstance(counts, str) else counts, np.uint8) - 48
    # A number is groups of 5 bits, lowest first. Bit 6 says more follow; bit 5 is the sign.
    ends = np.flatnonzero(codes & 32 == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    shifts = 5 * (np.arange(len(codes)) - np.repeat(starts, ends - starts + 1))
    runs = np.add.reduceat((codes & 31).astype(np.int64) << shifts, starts)
    runs -= (codes[ends] & 16).astype(np.int64) << (shifts[ends] + 1)
    for first in (1, 2):  # from the fourth on, each is relative to the one two before it
        runs[first::2] = runs[first::2].cumsum()
    return runs
