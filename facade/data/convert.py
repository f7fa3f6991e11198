"""`facade data convert`: any labels that we read, as COCO, YOLO or LabelMe."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from facade.data.catalog import OWN_LABELS, read_any
from facade.data.layouts import LAYOUTS
from facade.data.readers.record import Record, counted
from facade.data.splits import Parts, split_records
from facade.errors import FacadeError
from facade.files import plain_name, replacing
from facade.progress import track
from facade.structures import VOID

log = logging.getLogger(__name__)


def convert(root: Path, form: str, out: Path) -> None:
    """The new folder appears whole or not at all."""
    root, out = root.expanduser(), out.expanduser().resolve()
    if out.exists() and any(out.iterdir()):
        raise FacadeError(f"{out} is not empty; choose another --out")
    records = read_any(root)
    is_own = records[0].group == OWN_LABELS
    if is_own and out.is_relative_to(root.resolve()):
        raise FacadeError(
            f"{out} is inside {root}, which would then hold each photo twice; choose another --out"
        )
    classes = sorted({name for record in counted(records) for name in record.counts or ()})
    parts = _own_parts(records) if is_own else split_records(records, "paper")
    with_void = 0
    with replacing(out) as staging:
        layout = LAYOUTS[form](staging, classes)
        for part, stem, record in track(_named(parts), "Writing", len(records)):
            sample = record.load()
            layout.add(part, stem, sample, record.photo)
            with_void += VOID in sample.class_map.ids
        layout.finish()
    if with_void:
        log.warning("%d photos have void or crowd regions, which are not written", with_void)
    log.info("Wrote %d photos to %s", len(records), out)


def _own_parts(records: list[Record]) -> Parts:
    """The folder's own splits, or one part with no name."""
    parts = defaultdict(list)
    for record in records:
        parts[record.official_split or ""].append(record)
    if "test" in parts and "val" not in parts:  # what we test on was the folder's val
        parts["val"] = parts.pop("test")
    return parts


def _named(parts: Parts) -> Iterator[tuple[str, str, Record]]:
    """Each record with its part, and a stem for its files that no other has."""
    uses: Counter[str] = Counter()
    for part, records in parts.items():
        for record in records:
            uses[plain_name(record.name)] += 1
            use = uses[plain_name(record.name)]
            yield part, record.name if use == 1 else f"{record.name}_{record.group}_{use}", record
