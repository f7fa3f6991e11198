"""The types that every layer shares.

Coordinates are continuous: pixel (row r, column c) covers [c, c + 1) x [r, r + 1).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
import shapely
from pycocotools import mask as coco_mask

Array = np.ndarray[Any, np.dtype[Any]]
VOID = 255  # in a class map: unlabelled, so neither taught nor scored
GREY = 114  # in a photo: what lies beyond its edge
MAX_OUTLINE = 2_000_000  # pixels along one object's edges; filling takes 100 bytes for each


class Size(NamedTuple):
    height: int
    width: int


def project(homography: Array, points: Array) -> Array:
    """Map (..., 2) points of x, y through a 3 x 3 matrix."""
    mapped: Array = points @ homography[:, :2].T + homography[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def box_corners(boxes: Array) -> Array:
    """(..., 4) boxes to (..., 4, 2) corners, clockwise from the top left."""
    return boxes[..., [[0, 1], [2, 1], [2, 3], [0, 3]]]


def translation(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def scaling(source: Size, target: Size) -> Array:
    """The homography from a picture to a resized copy of it."""
    return np.diag([target.width / source.width, target.height / source.height, 1])


def box_scaling(source: Size, target: Size) -> Array:
    """The same, as the factors of a box's four numbers."""
    return np.tile(scaling(source, target).diagonal()[:2], 2).astype(np.float32)


def warp(
    pixels: Array, homography: Array, size: Size, fill: int = 0, nearest: bool = False
) -> Array:
    """Resample an image; `fill` is the value wherever the source has no pixels."""
    # OpenCV puts pixel centres on whole numbers, half a pixel from ours.
    centred = translation(-0.5, -0.5) @ homography @ translation(0.5, 0.5)
    flags = cv2.INTER_NEAREST if nearest else cv2.INTER_LINEAR
    return cv2.warpPerspective(pixels, centred, size[::-1], flags=flags, borderValue=(fill,) * 4)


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


@dataclass(frozen=True, eq=False)
class Mask:
    """One object's pixels: a small boolean bitmap whose top left corner is at (x, y)."""

    x: int
    y: int
    bitmap: Array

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
            return cls.from_box((0, 0, 0, 0), size)
        if sum(np.abs(np.diff(part, axis=0)).sum() for part in parts) > MAX_OUTLINE:
            raise ValueError(f"an outline is longer than the limit of {MAX_OUTLINE:,} pixels")
        points = np.concatenate(parts)
        origin = np.clip(np.floor(points.min(0)), 0, size[::-1]).astype(int)
        width, height = np.clip(np.ceil(points.max(0)), 0, size[::-1]).astype(int) - origin
        if not (width and height):
            return cls.from_box((0, 0, 0, 0), size)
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
            cls(mask.x - x0, mask.y - y0, mask.bitmap).paint(bitmap, True)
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

    def shared_area(self, other: Mask) -> int:
        x0, y0 = max(self.x, other.x), max(self.y, other.y)
        first, second = (mask.bitmap[y0 - mask.y :, x0 - mask.x :] for mask in (self, other))
        height, width = np.minimum(first.shape, second.shape)
        return int(np.count_nonzero(first[:height, :width] & second[:height, :width]))

    def paint(self, canvas: Array, value: int | Array) -> None:
        canvas[self.slices][self.bitmap] = value

    def warped(self, homography: Array, size: Size) -> Mask:
        corners = project(homography, box_corners(np.array(self.box, float)))
        x0, y0 = np.maximum(np.floor(corners.min(0)), 0).astype(int).tolist()
        x1, y1 = np.minimum(np.ceil(corners.max(0)), size[::-1]).astype(int).tolist()
        if x1 <= x0 or y1 <= y0:
            return Mask.from_box((0, 0, 0, 0), size)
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
        boxes = np.array([mask.box for mask in masks], np.float32).reshape(-1, 4)
        everything = cls(boxes, np.array(labels, str), np.ones(len(masks), np.float32), masks)
        return everything.visible()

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

    def paint(self, canvas: Array, values: Iterable[int]) -> None:
        """Later objects cover earlier ones."""
        for mask, value in zip(self.masks, values, strict=True):
            mask.paint(canvas, value)

    def union(self, size: Size) -> Array:
        covered = np.zeros(size, bool)
        self.paint(covered, [True] * len(self))
        return covered

    def shifted(self, x: int, y: int) -> Instances:
        masks = [Mask(mask.x + x, mask.y + y, mask.bitmap) for mask in self.masks]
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
        """The objects in another view. Boxes come from the warped masks."""
        inverse = np.linalg.inv(homography)
        view = project(inverse, box_corners(np.array([0, 0, size.width, size.height], float)))
        near = self[((self.boxes[:, 2:] > view.min(0)) & (self.boxes[:, :2] < view.max(0))).all(1)]
        masks = [mask.warped(homography, size) for mask in near.masks]
        boxes = np.array([mask.box for mask in masks], np.float32).reshape(-1, 4)
        return replace(near, boxes=boxes, masks=masks).visible()


@dataclass(frozen=True, eq=False)
class ClassMap:
    """A class for each pixel."""

    ids: Array  # (H, W) uint8: indices into `names`, or VOID
    names: tuple[str, ...]

    def where(self, *names: str) -> Array:
        table = np.zeros(256, np.uint8)
        table[: len(self.names)] = [name in names for name in self.names]
        return cv2.LUT(self.ids, table).view(bool)


@dataclass(frozen=True, eq=False)
class Wall:
    """One side of one building, from the ground to the eaves, with what stands before it."""

    outline: Array  # (n, 2) corners
    score: float = 1.0  # the overlap with the true wall that a model expects; 1 for a drawn one
    storeys: float | None = None  # a model's estimate is not rounded

    def mask(self, size: Size) -> Mask:
        return Mask.from_polygons([self.outline], size)

    def warped(self, homography: Array) -> Wall:
        return replace(self, outline=project(homography, self.outline))

    def prominence(self, size: Size) -> float:
        """Of several walls, a photo is most likely of the one that is large and central."""
        centre = (self.outline[:, 0].min() + self.outline[:, 0].max()) / 2
        area = cv2.contourArea(self.outline.astype(np.float32))
        return float(area * (1 - abs(centre / size.width - 0.5)))


@dataclass(frozen=True, eq=False)
class Overview:
    """The whole of the photo that a training crop was cut from, squeezed into a square."""

    image: Array
    walls: Sequence[Wall] | None
    hidden: Array | None
    placement: Array  # the homography from the crop's pixels to these


@dataclass(frozen=True, eq=False)
class Sample:
    """A labelled photo, as every reader yields it."""

    name: str
    dataset: str
    image: Array  # (H, W, 3) uint8 RGB, upright
    instances: Instances
    class_map: ClassMap
    labelled: frozenset[str]  # the classes that this data set labels; others are ignored
    walls: Sequence[Wall] | None = None  # the main one first; None where walls are not labelled
    hidden: Array | None = None  # (H, W) uint8: 1 on trees, cars and fences, 0 elsewhere, or VOID
    has_outlines: bool = True  # or its objects are only boxes, which teach no mask
    overview: Overview | None = None

    @property
    def size(self) -> Size:
        return Size(*self.image.shape[:2])

    def warped(self, homography: Array, size: Size) -> Sample:
        """Another view of the photo. What lies outside the photo is grey and void."""
        ids = warp(self.class_map.ids, homography, size, VOID, nearest=True)
        hidden = self.hidden
        return replace(
            self,
            image=warp(self.image, homography, size, GREY),
            instances=self.instances.warped(homography, size),
            class_map=replace(self.class_map, ids=ids),
            walls=self.walls and [wall.warped(homography) for wall in self.walls],
            hidden=hidden if hidden is None else warp(hidden, homography, size, VOID, nearest=True),
        )


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a model finds, in the photo's pixels. A part that it does not predict is None."""

    instances: Instances | None = None
    class_map: ClassMap | None = None
    walls: Sequence[Wall] | None = None  # the main one first
    hidden: Array | None = None  # (h, w) bool, spanning the photo: what would hide a wall

    def with_walls_of(self, whole: Prediction) -> Prediction:
        """Tiles and close looks find objects; only a look at the whole photo finds its walls."""
        return replace(self, walls=whole.walls, hidden=whole.hidden)

    def above(self, min_score: float) -> Prediction:
        """With only the objects that reach a score."""
        found = self.instances
        return self if found is None else replace(self, instances=found[found.scores >= min_score])
