"""What a reader returns for each photo, and what the readers share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from facade.errors import FacadeError
from facade.images import read_photo
from facade.structures import ClassMap, Instances, Sample


@dataclass(frozen=True)
class Record:
    """A labelled photo that has not been decoded yet."""

    name: str
    group: str  # the part of a data set that is split as one, such as cmp_base
    load: Callable[[], Sample]
    official_split: str | None = None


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
