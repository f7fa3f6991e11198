"""Ground floors in St Petersburg, with YOLO boxes. Its windows include shop glazing."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from facade.data.readers.labelled import read_labelled
from facade.data.readers.record import Record
from facade.structures import Sample


def read_petersburg(root: Path) -> list[Record]:
    records = read_labelled(root, "petersburg")
    return [replace(record, load=partial(_as_boxes, record)) for record in records]


def _as_boxes(record: Record) -> Sample:
    return replace(record.load(), has_outlines=False)
