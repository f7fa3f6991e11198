"""Which photos train, which choose the weights, and which are scored."""

import json
import logging
from collections import defaultdict
from pathlib import Path

import numpy as np

from facade.data.readers.record import Record, original_name
from facade.errors import FacadeError
from facade.files import write_text

log = logging.getLogger(__name__)

FOLDS = tuple(f"fold{number}" for number in range(6))
SPLITS = ("paper", "official", *FOLDS)
PARTS = ("train", "val", "test")
SPLIT_FILE = "split.json"  # in a run's folder

Parts = dict[str, list[Record]]


def split_records(records: list[Record], split: str) -> Parts:
    """Split each group on its own, so that adding a data set moves no photo of another."""
    if split not in SPLITS:
        raise FacadeError(f"split={split} is not one of {', '.join(SPLITS)}")
    groups: dict[str, dict[tuple[str, str | None], list[Record]]] = defaultdict(dict)
    for record in sorted(records, key=lambda record: record.name):
        groups[record.group].setdefault(_original(record), []).append(record)
    parts: Parts = {part: [] for part in PARTS}
    for name in dict.fromkeys(record.group for record in records):
        group = groups[name]
        chosen = _split_group([copies[0] for copies in group.values()], split)
        for part, members in zip(PARTS, chosen, strict=True):
            for member in sorted(members, key=lambda record: record.name):
                parts[part] += group[_original(member)]
    return parts


def _original(record: Record) -> tuple[str, str | None]:
    """Roboflow's variations of one photo stay together."""
    return original_name(record.name), record.official_split


def save_split(parts: Parts, folder: Path) -> None:
    names = {part: list(map(_full_name, records)) for part, records in parts.items()}
    write_text(folder / SPLIT_FILE, json.dumps(names, indent=1))


def saved_split(records: list[Record], folder: Path) -> Parts | None:
    """Those of the photos that a run knew, in the parts that it had them in."""
    path = folder / SPLIT_FILE
    if not path.exists():
        return None
    names = json.loads(path.read_bytes())
    named = {_full_name(record): record for record in records}
    parts = {part: [named[name] for name in names[part] if name in named] for part in PARTS}
    if not any(parts.values()):
        return None
    if gone := sum(len(names[part]) - len(parts[part]) for part in PARTS):
        log.warning("%d photos of %s are no longer there", gone, path)
    return parts


def _full_name(record: Record) -> str:
    return f"{record.group}/{record.name}"


def _shuffled(records: list[Record]) -> list[Record]:
    by_name = sorted(records, key=lambda record: record.name)
    return [by_name[index] for index in np.random.RandomState(0).permutation(len(by_name))]


def _split_group(records: list[Record], split: str) -> tuple[list[Record], ...]:
    order = _shuffled(records)
    if split in FOLDS:
        block = np.array_split(np.arange(len(order)), len(FOLDS))[FOLDS.index(split)].tolist()
        test = [order[index] for index in block]
        return [record for index, record in enumerate(order) if index not in block], [], test

    group = records[0].group
    official = {part: [r for r in records if r.official_split == part] for part in PARTS}
    # RueMonge has a split of its own, but the paper draws a random one.
    if split == "paper" and (group == "ruemonge" or not official["train"]):
        tested = round(len(order) / 5)  # gives each count in the paper's Table 1
        test, rest = order[:tested], order[tested:]
    elif not official["train"]:
        raise FacadeError(f"{group} has no official split; use split=paper or a fold")
    elif official["val"]:
        return tuple(official.values())
    else:
        test, rest = official["test"], _shuffled(official["train"])
    held_out = round(len(rest) / 10)
    return rest[held_out:], rest[:held_out], test
