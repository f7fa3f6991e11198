"""What a photo holds, as people label it and as a model predicts it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facade.structures.geometry import Array, Size, project, warp
from facade.structures.instances import Instances
from facade.structures.mask import Mask

VOID = 255  # in a class map: unlabelled, so neither taught nor scored
GREY = 114  # in a photo: what lies beyond its edge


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


def whole_storeys(estimate: float) -> int:
    return max(round(estimate), 1)


@dataclass(frozen=True, eq=False)
class Overview:
    """The whole of the photo that a training crop was cut from, squeezed into a square."""

    image: Array
    walls: Sequence[Wall] | None
    hidden: Array | None
    is_labelled: Array  # (S, S) bool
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
