"""Street photos from Roboflow Universe, in COCO files."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from facade.data.readers.labelled import read_labelled
from facade.data.readers.record import Record
from facade.structures import Sample


def read_street(root: Path) -> list[Record]:
    records = read_labelled(root, "street")
    return [replace(record, load=partial(_without_walls, record)) for record in records]


def _without_walls(record: Record) -> Sample:
    """Its facades are all that is in sight of one or more buildings, and so are no walls."""
    return replace(record.load(), walls=None)
