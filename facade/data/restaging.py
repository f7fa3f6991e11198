"""A few fixed variations of each photo, for networks that see it whole.

They are few so that a frozen encoder's features can be kept. The first is the photo itself, the
second its mirror image, and the others are framed anew, relit and partly hidden, or are terraces.
"""

import math
from dataclasses import replace

import cv2
import numpy as np
import shapely

from facade.classes import OTHER, connected_masks
from facade.images import resize, scaled
from facade.structures import Array, Instances, Mask, Sample, Size, Wall, box_corners, translation

MIN_WALL = 0.012  # of the new frame; walls are labelled from 2% of a photo
FRAME = 0.6, 1.0  # the new frame's side, as a share of the photo's
KEYSTONE = 0.05  # of the frame: how far each corner may move in


def mirrored(sample: Sample) -> Sample:
    return sample.warped(
        np.array([[-1, 0, sample.size.width], [0, 1, 0], [0, 0, 1.0]]), sample.size
    )


def reframed(sample: Sample, rng: np.random.Generator) -> Sample:
    """As a photographer who stood a little closer might have taken it."""
    extent = np.clip(rng.uniform(*FRAME) * rng.uniform(0.85, 1.2, 2), 0, 1) * sample.size[::-1]
    origin = rng.uniform(0, np.subtract(sample.size[::-1], extent))
    size = Size(*np.ceil(extent[::-1]).astype(int).tolist())
    unit = box_corners(np.array([0.0, 0, 1, 1]))
    corners = origin + extent * np.abs(unit - rng.uniform(0, KEYSTONE, (4, 2)))
    return _framed(sample, cv2.findHomography(corners, unit * size[::-1])[0], size)


def _framed(sample: Sample, homography: Array, size: Size) -> Sample:
    view = sample.warped(homography, size)
    return replace(view, walls=view.walls and _walls_in_frame(list(view.walls), size))


def _walls_in_frame(walls: list[Wall], size: Size) -> list[Wall]:
    """The main wall stays so, unless another now outweighs it by far."""
    kept = [part for wall in walls if (part := _in_frame(wall, size))]
    return _by_prominence(kept, size, first_counts=2)


def _by_prominence(walls: list[Wall], size: Size, first_counts: float = 1) -> list[Wall]:
    def weight(wall: Wall) -> float:
        return wall.prominence(size) * (first_counts if wall is walls[0] else 1)

    return sorted(walls, key=weight, reverse=True)


def _in_frame(wall: Wall, size: Size) -> Wall | None:
    whole = shapely.Polygon(wall.outline).buffer(0)
    full_height = whole & shapely.box(0, -size.height, size.width, 2 * size.height)
    parts = shapely.get_parts(whole & shapely.box(0, 0, size.width, size.height))
    seen = max(parts, key=shapely.area, default=shapely.Polygon())
    if seen.area < MIN_WALL * size.height * size.width:
        return None
    # Storeys are those in view, which is plain only while little of the height is lost.
    share = seen.area / full_height.area
    storeys = max(wall.storeys * share, 1) if wall.storeys and share > 0.7 else None
    return Wall(shapely.get_coordinates(seen.exterior)[:-1], storeys=storeys)


def with_twin(sample: Sample, rng: np.random.Generator) -> Sample:
    """The main wall beside its own mirror image in another colour, as in a terrace."""
    if not sample.walls:
        return sample
    wall = sample.walls[0].mask(sample.size)
    heights = wall.bitmap.sum(0)
    seam = wall.x + np.flatnonzero(heights >= 0.7 * np.median(heights))[-1] + 1
    first, second = np.minimum(len(heights) * rng.uniform(0.5, 1.3, 2), seam)
    stretch = rng.uniform(0.7, 1.3)
    paint = np.exp(rng.normal(0, 0.15, 3) + rng.normal(0, 0.2))
    repainted = sample.image.copy()
    wall.paint(repainted, (repainted[wall.slices][wall.bitmap] * paint).clip(0, 255))
    left = _strip(sample, translation(math.ceil(first) - seam, 0), first)
    mirror = np.diag([-stretch, 1, 1]) @ translation(-seam, 0)
    return _side_by_side(left, _strip(replace(sample, image=repainted), mirror, second * stretch))


def _strip(sample: Sample, homography: Array, width: float) -> Sample:
    return _framed(sample, homography, Size(sample.size.height, math.ceil(width)))


def _side_by_side(left: Sample, right: Sample) -> Sample:
    shift = left.size.width
    moved = [wall.warped(translation(shift, 0)) for wall in right.walls or ()]
    image = np.hstack([left.image, right.image])
    size = Size(*image.shape[:2])
    return replace(
        left,
        image=image,
        instances=Instances.concatenate([left.instances, right.instances.shifted(shift, 0)]),
        class_map=replace(left.class_map, ids=np.hstack([left.class_map.ids, right.class_map.ids])),
        walls=_by_prominence([*(left.walls or ()), *moved], size),
        hidden=None,  # its trees are repainted
    )


def with_occluder(sample: Sample, donor: Sample, rng: np.random.Generator) -> Sample:
    """With one of another photo's trees, cars or fences in its lower half."""
    shapes = [] if donor.hidden is None else connected_masks(donor.hidden == 1)
    shapes = [shape for shape in shapes if shape.area > 0.01 * donor.image[..., 0].size]
    if not shapes:
        return sample
    shape, size = shapes[rng.integers(len(shapes))], sample.size
    scale = (rng.uniform(0.02, 0.12) * size.height * size.width / shape.area) ** 0.5
    scale = min(scale, *np.divide(size, shape.bitmap.shape) * 0.9)
    extent = scaled(Size(*shape.bitmap.shape), scale)
    bitmap = resize(shape.bitmap * np.uint8(255), extent) > 127
    room = np.subtract(size, extent) + 1
    pasted = Mask(int(rng.integers(room[1])), int(rng.uniform(0.5, 1) * room[0]), bitmap)

    image, ids = sample.image.copy(), sample.class_map.ids.copy()
    pasted.paint(image, resize(donor.image[shape.slices], extent)[bitmap])
    pasted.paint(ids, sample.class_map.names.index(OTHER))
    covered = np.zeros(size, bool)
    pasted.paint(covered, True)
    in_sight = [Mask.tight(m.x, m.y, m.bitmap & ~covered[m.slices]) for m in sample.instances.masks]
    return replace(
        sample,
        image=image,
        instances=Instances.from_masks(in_sight, sample.instances.labels),
        class_map=replace(sample.class_map, ids=ids),
        hidden=_or_hidden(sample.hidden, covered),
    )


def _or_hidden(hidden: Array | None, covered: Array) -> Array | None:
    return None if hidden is None else np.where(covered, np.uint8(1), hidden)
