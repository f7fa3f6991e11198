"""`facade data check`: what a folder of labels holds, before any training."""

import filecmp
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from facade.data.catalog import read_any
from facade.data.readers.record import Record, original_name
from facade.data.splits import Parts, split_records
from facade.files import replacing
from facade.viz.inspection import contact_sheet
from facade.viz.overlay import draw

ON_THE_SHEET, LISTED = 20, 10


def _counted(record: Record) -> Record:
    if record.counts is not None:
        return record
    sample = record.load()
    return replace(record, size=sample.size, counts=Counter(sample.instances.labels.tolist()))


def _instances(records: list[Record]) -> Counter[str]:
    total: Counter[str] = Counter()
    for record in records:
        total.update(record.counts)
    return total


def totals(root: Path) -> dict[str, Any]:
    records = [_counted(record) for record in read_any(root)]
    return {"images": len(records), "instances": dict(sorted(_instances(records).items()))}


def check(root: Path, sheet: Path) -> None:
    records = [_counted(record) for record in read_any(root)]
    parts = split_records(records, "paper")
    columns = {part: _instances(members) for part, members in (parts | {"all": records}).items()}
    table = Table("", *columns, box=box.SIMPLE_HEAD)
    table.add_row("photos", *(str(len(members)) for members in (*parts.values(), records)))
    for name, _ in columns["all"].most_common():
        table.add_row(Text(name), *(str(counts[name]) for counts in columns.values()))
    Console().print(table)

    has_splits = any(record.official_split for record in records)
    print(
        "The splits are the folder's own."
        if has_splits
        else "The folder has no splits; these are seeded."
    )
    sizes = sorted((record.size for record in records if record.size), key=np.prod)
    smallest, median, largest = (
        f"{w} x {h}" for h, w in (sizes[0], sizes[len(sizes) // 2], sizes[-1])
    )
    print(f"Sizes: {smallest} to {largest}, with a median of {median}.")
    print(f"Photos with no objects: {sum(not record.counts for record in records)}.")
    twins = _in_two_splits(parts)
    print(f"Photos in two splits, which would flatter the scores: {len(twins)}.")
    for first, second in twins[:LISTED]:
        print(f"  {first} and {second}")

    samples = (record.load() for record in records[:: -(-len(records) // ON_THE_SHEET)])
    pictures = (
        draw(s.image, s.instances[s.instances.labels != "facade"], s.class_map) for s in samples
    )
    with replacing(sheet) as partial:
        contact_sheet(pictures, columns=5, side=360).save(partial, "jpeg", quality=90)
    print(f"Contact sheet: {sheet}")


def _in_two_splits(parts: Parts) -> list[tuple[Path, Path]]:
    """Files with the same bytes, or Roboflow's variations of one photo."""
    alike: dict[int | str, list[tuple[str, Path]]] = defaultdict(list)
    for part, records in parts.items():
        for photo in (record.photo for record in records if record.photo):
            with photo.open("rb") as file:  # the end of a file tells photos apart, and is quick
                file.seek(max(photo.stat().st_size - 4096, 0))
                alike[hash((file.tell(), file.read()))].append((part, photo))
            if (original := original_name(photo.name)) != photo.name:
                alike[original].append((part, photo))
    pairs = {
        (first, second): None
        for key, photos in alike.items()
        for first, second in combinations(dict(photos).values(), 2)
        if isinstance(key, str) or filecmp.cmp(first, second, shallow=False)
    }
    return list(pairs)
