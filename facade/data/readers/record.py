"""What a reader returns for each photo, and what the readers share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2

from facade.errors import FacadeError
from facade.images import read_photo
from facade.structures import ClassMap, Instances, Mask, Sample

OBJECT_CLASSES = ("window", "door", "balcony", "shop")
MIN_REGION_PIXELS = 16


@dataclass(frozen=True)
class Record:
    """A labelled photo that has not been decoded yet."""

    name: str
    group: str  # the part of a data set that is split as one, such as cmp_base
    load: Callable[[], Sample]
    official_split: str | None = None


def connected_objects(class_map: ClassMap) -> Instances:
    """Objects as the 4-connected regions of a class map."""
    masks, labels = [], []
    for name in OBJECT_CLASSES:
        pixels = class_map.where(name).view("uint8")
        _, regions, stats, _ = cv2.connectedComponentsWithStats(pixels, connectivity=4)
        for region, (x, y, width, height, area) in enumerate(stats[1:].tolist(), start=1):
            if area >= MIN_REGION_PIXELS:
                masks.append(Mask(x, y, regions[y : y + height, x : x + width] == region))
                labels.append(name)
    return Instances.from_masks(masks, labels)


def labelled_photo(
    dataset: str, photo: Path, label_file: Path, class_map: ClassMap, instances: Instances
) -> Sample:
    image = read_photo(photo)
    if image.shape[:2] != class_map.ids.shape:
        height, width = class_map.ids.shape
        raise FacadeError(
            f"{label_file}: the labels are {width} x {height}, but {photo.name} is "
            f"{image.shape[1]} x {image.shape[0]} when upright"
        )
    return Sample(photo.stem, dataset, image, instances, class_map, frozenset(class_map.names))
