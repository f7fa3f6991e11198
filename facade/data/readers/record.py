"""What a reader returns for each photo, and what the readers share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from facade.errors import FacadeError
from facade.images import read_photo
from facade.structures import ClassMap, Instances, Sample, Size


@dataclass(frozen=True)
class Record:
    """A labelled photo that has not been decoded yet."""

    name: str
    group: str  # the part of a data set that is split as one, such as cmp_base
    load: Callable[[], Sample]
    official_split: str | None = None
    photo: Path | None = None
    size: Size | None = None  # these two, where they are known without decoding the photo
    counts: Counter[str] | None = None


def original_name(name: str) -> str:
    """Roboflow calls each of its variations of a photo NAME.rf.HASH."""
    return name.split(".rf.")[0]


def check_size(label_file: Path, labels: Size, photo: Path, upright: Size) -> None:
    if labels != upright:
        raise FacadeError(
            f"{label_file}: the labels are {labels.width} x {labels.height}, but {photo.name} is "
            f"{upright.width} x {upright.height} when upright"
        )


def labelled_photo(
    dataset: str, photo: Path, label_file: Path, class_map: ClassMap, instances: Instances
) -> Sample:
    image = read_photo(photo)
    check_size(label_file, Size(*class_map.ids.shape), photo, Size(*image.shape[:2]))
    return Sample(photo.stem, dataset, image, instances, class_map, frozenset(class_map.names))
