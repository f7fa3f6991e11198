"""Which photos train, which choose the weights, and which are scored."""

from collections import defaultdict

import numpy as np

from facade.data.readers.record import Record
from facade.errors import FacadeError

FOLDS = tuple(f"fold{number}" for number in range(6))
SPLITS = ("paper", "official", *FOLDS)
PARTS = ("train", "val", "test")

Parts = dict[str, list[Record]]


def split_records(records: list[Record], split: str) -> Parts:
    """Split each group on its own, so that adding a data set moves no photo of another."""
    if split not in SPLITS:
        raise FacadeError(f"split={split} is not one of {', '.join(SPLITS)}")
    groups = defaultdict(list)
    for record in records:
        groups[record.group].append(record)
    parts: Parts = {part: [] for part in PARTS}
    for group in groups.values():
        for part, members in zip(PARTS, _split_group(group, split), strict=True):
            parts[part] += sorted(members, key=lambda record: record.name)
    return parts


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
