"""`facade data check`: what a folder of labels holds, before any training."""

import filecmp
import math
import os
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from facade.data.catalog import read_any
from facade.data.readers.record import Record, counted, original_name
from facade.data.splits import Parts, split_records
from facade.errors import FacadeError
from facade.images import check_whole, open_image, write_picture
from facade.progress import track
from facade.viz.inspection import contact_sheet
from facade.viz.overlay import draw

ON_THE_SHEET, LISTED = 20, 10
SIGNATURE = "facade data check"  # in the EXIF of a contact sheet, which we may then replace


def totals(root: Path) -> dict[str, Any]:
    records = _checked_records(root)
    return {"images": len(records), "instances": dict(sorted(_instances(records).items()))}


def check(root: Path, sheet: Path) -> None:
    sheet = sheet.expanduser()
    _check_place(sheet)
    records = _checked_records(root)
    parts = split_records(records, "paper")
    Console().print(_count_table(parts | {"all": records}))
    if any(record.official_split for record in records):
        print("The splits are the folder's own.")
    else:
        print("The folder has no splits; these are seeded.")
    print(_sizes(records))
    print(f"Photos with no objects: {sum(not record.counts for record in records)}.")
    twins = _in_two_splits(parts)
    print(f"Photos in two splits, which would flatter the scores: {len(twins)}.")
    for first, second in twins[:LISTED]:
        print(f"  {first} and {second}")
    _write_sheet(sheet, records[:: math.ceil(len(records) / ON_THE_SHEET)])
    print(f"Contact sheet: {sheet}")


def _checked_records(root: Path) -> list[Record]:
    records = counted(read_any(root))
    photos = [record.photo for record in records if record.photo]
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        list(track(pool.map(check_whole, photos, buffersize=32), "Checking photos", len(photos)))
    return records


def _instances(records: list[Record]) -> Counter[str]:
    return sum((record.counts for record in records if record.counts), Counter())


def _count_table(parts: Parts) -> Table:
    columns = {part: _instances(records) for part, records in parts.items()}
    table = Table("", *columns, box=box.SIMPLE_HEAD)
    table.add_row("photos", *(str(len(records)) for records in parts.values()))
    for name, _ in columns["all"].most_common():
        table.add_row(Text(name), *(str(counts[name]) for counts in columns.values()))
    return table


def _sizes(records: list[Record]) -> str:
    by_area = sorted((record.size for record in records if record.size), key=math.prod)
    sizes = [f"{size.width} x {size.height}" for size in by_area]
    return f"Sizes: {sizes[0]} to {sizes[-1]}, with a median of {sizes[len(sizes) // 2]}."


def _check_place(sheet: Path) -> None:
    if sheet.exists() and not _is_signed(sheet):
        raise FacadeError(f"{sheet} is not a contact sheet of ours; move it, or give --sheet")
    if sheet.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise FacadeError(f"--sheet {sheet} must end in .jpg, .png or .webp")


def _is_signed(path: Path) -> bool:
    with suppress(FacadeError), open_image(path) as image:
        return image.getexif().get(ExifTags.Base.Software) == SIGNATURE
    return False


def _write_sheet(path: Path, records: list[Record]) -> None:
    samples = (record.load() for record in records)
    pictures = (
        draw(s.image, s.instances[s.instances.labels != "facade"], s.class_map) for s in samples
    )
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    write_picture(path, contact_sheet(pictures, columns=5, side=360), quality=90, exif=exif)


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
