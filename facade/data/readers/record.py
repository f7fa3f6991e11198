"""What a reader returns for each photo, and what the readers share."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from facade.data.formats.sizes import size_error
from facade.images import read_photo
from facade.progress import track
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


def counted(records: list[Record]) -> list[Record]:
    """Each with its size and counts, for which some must be decoded."""
    return [_counted(record) for record in track(records, "Counting", len(records))]


def _counted(record: Record) -> Record:
    if record.counts is not None:
        return record
    sample = record.load()
    return replace(record, size=sample.size, counts=Counter(sample.instances.labels.tolist()))


def amended(records: list[Record], **fields: Any) -> list[Record]:
    """Records whose samples have these fields, whatever their files say."""
    return [replace(record, load=partial(_amended, record, fields)) for record in records]


def _amended(record: Record, fields: dict[str, Any]) -> Sample:
    return replace(record.load(), **fields)


def drawn_records(
    group: str, name: str, draw: Callable[[int], Sample], counts: Mapping[str, int]
) -> list[Record]:
    """So many drawings for each part. Each has the next seed, which fills in its `name`."""
    parts = [part for part, count in counts.items() for _ in range(count)]
    return [
        Record(name.format(seed), group, partial(draw, seed), part)
        for seed, part in enumerate(parts)
    ]


def original_name(name: str) -> str:
    """Roboflow calls each of its variations of a photo NAME.rf.HASH."""
    return name.split(".rf.")[0]


def labelled_photo(
    dataset: str, photo: Path, label_file: Path, class_map: ClassMap, instances: Instances
) -> Sample:
    image = read_photo(photo)
    labels, upright = Size(*class_map.ids.shape), Size(*image.shape[:2])
    if labels != upright:
        raise size_error(label_file, labels, photo, upright)
    return Sample(photo.stem, dataset, image, instances, class_map, frozenset(class_map.names))
