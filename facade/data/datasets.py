"""From a data config to the photos of each split, in the classes that it asks for."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import cv2

from facade.classes import OTHER, regrouped
from facade.data.catalog import (
    GROUP_NAMES,
    MERGED,
    OWN_LABELS,
    data_folder,
    how_to_get,
    read_any,
    source_named,
)
from facade.data.overlap import without_overlap
from facade.data.readers.record import Record
from facade.data.splits import FOLDS, Parts, saved_split, split_records
from facade.errors import FacadeError
from facade.structures import Sample, Size, translation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DataConfig:
    """The keys of conf/data."""

    sets: Sequence[str]
    classes: Sequence[str]  # found as objects
    regions: Sequence[str]  # in the class map
    root: str | None = None  # this set's own folder, or the one above several sets
    skip_missing: bool = False
    crop_folds: bool = False  # the patch ConvNet's protocol: folds see the facade alone
    limit: int | None = None  # use only so many photos of each part
    weights: Mapping[str, float] = field(default_factory=dict)  # how often a set is drawn

    @property
    def is_users_folder(self) -> bool:
        """Whether `root` holds a labelling tool's files, which then say what the classes are."""
        return OWN_LABELS in self.sets

    def __post_init__(self) -> None:
        for key in ("sets", "classes", "regions"):
            names = getattr(self, key)
            if (not names and not self.is_users_folder) or len(set(names)) < len(names):
                raise FacadeError(f"data.{key} must list at least one name, and none twice")
        if self.is_users_folder and len(self.sets) > 1:
            raise FacadeError("data=custom cannot be mixed with other sets")
        if "deepwindows" in self.sets and not set(MERGED).isdisjoint(self.sets):
            raise FacadeError(
                "deepwindows repeats these sets' photos in another split; use it alone"
            )
        if not all(0 <= weight <= 100 for weight in self.weights.values()):
            raise FacadeError("data.weights run from 0 to 100")
        if unknown := [name for name in self.weights if name not in GROUP_NAMES]:
            raise FacadeError(f"data.weights: {unknown[0]} is not one of {', '.join(GROUP_NAMES)}")


def load_parts(config: DataConfig, split: str) -> Parts:
    return open_data(config, split)[1]


def open_data(
    config: DataConfig,
    split: str,
    classes: Sequence[str] = (),
    regions: Sequence[str] = (),
    saved: Path | None = None,
    earlier: Path | None = None,
) -> tuple[DataConfig, Parts]:
    """The config with empty class lists filled in from the labels, and the photos.

    `regions` are added to those of the labels, and `classes` serve where only walls are labelled.
    `saved` is a run whose split is repeated. `earlier` is one whose split is added to, so that
    the photos that it trained on are never tested on.
    """
    crop = config.crop_folds and split in FOLDS
    records = _find_records(config)
    config = _with_names(config, records, classes, regions)
    parts = without_overlap(_split(records, split, saved, earlier))
    return config, {
        part: [
            replace(record, load=partial(_load, record, config, crop))
            for record in members[: config.limit]
        ]
        for part, members in parts.items()
    }


def _with_names(
    config: DataConfig, records: list[Record], classes: Sequence[str], regions: Sequence[str]
) -> DataConfig:
    examples = {record.group: record for record in records}.values()
    labelled = {name for record in examples for name in record.load().class_map.names} - {OTHER}
    objects, walls = sorted(labelled - {"facade"}), sorted(labelled & {"facade"})
    classes = config.classes or objects or (walls and classes) or walls
    if not classes:
        raise FacadeError(f"{config.root}: none of its photos has an object")
    if objects and (unknown := [name for name in classes if name not in labelled]):
        known = ", ".join(sorted(labelled))
        raise FacadeError(f"data.classes: the data has no {unknown[0]}; it labels {known}")
    regions = config.regions or list(dict.fromkeys([OTHER, *walls, *regions, *classes]))
    return replace(config, classes=classes, regions=regions)


def _split(records: list[Record], split: str, saved: Path | None, earlier: Path | None) -> Parts:
    if saved and (parts := saved_split(records, saved)):
        return parts
    is_seeded = split == "paper" and not any(record.official_split for record in records)
    if earlier and is_seeded and (parts := saved_split(records, earlier)):
        known = {id(record) for members in parts.values() for record in members}
        added = split_records([record for record in records if id(record) not in known], split)
        return {part: parts[part] + added[part] for part in parts}
    return split_records(records, split)


def _find_records(config: DataConfig) -> list[Record]:
    if config.is_users_folder:
        if not config.root:
            raise FacadeError("data=custom needs data.root=DIR, the folder of your labels")
        return _distinct(read_any(Path(config.root)))

    root = Path(config.root).expanduser() if config.root else data_folder()
    folders = {name: root / name for name in config.sets}
    if config.root and len(folders) == 1 and not (root / config.sets[0]).is_dir():
        folders = {config.sets[0]: root}
    found = {name: source_named(name).read(folder) for name, folder in folders.items()}
    missing = [name for name, records in found.items() if not records]
    if missing and (not config.skip_missing or len(missing) == len(found)):
        name = missing[0]
        raise FacadeError(
            f"{name} is not in {folders[name]}: {how_to_get(name, folders[name])}, "
            "or set FACADE_DATA to the folder that holds the data sets"
        )
    present = ", ".join(f"{name} ({len(records)})" for name, records in found.items() if records)
    log.info("Photos: %s%s", present, f"; not found: {', '.join(missing)}" if missing else "")

    return _distinct([record for records in found.values() for record in records])


def _distinct(records: list[Record]) -> list[Record]:
    (group, name), copies = Counter((r.group, r.name) for r in records).most_common(1)[0]
    if copies > 1:
        raise FacadeError(f"{group} has {copies} photos named {name}; keep one")
    return records


def _load(record: Record, config: DataConfig, crop: bool) -> Sample:
    sample = record.load()
    if crop:
        facade = sample.class_map.where("facade", "door", "window")
        x, y, width, height = cv2.boundingRect(facade.view("uint8"))
        sample = sample.warped(translation(-x, -y), Size(height, width)) if width else sample
    return replace(
        sample,
        instances=sample.instances.named(*config.classes),
        class_map=regrouped(sample.class_map, tuple(config.regions)),
        labelled=sample.labelled | {OTHER},
    )
