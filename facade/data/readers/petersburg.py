"""Ground floors in St Petersburg, with YOLO boxes. Its windows include shop glazing."""

from pathlib import Path

from facade.data.readers.labelled import read_labelled
from facade.data.readers.record import Record, amended


def read_petersburg(root: Path) -> list[Record]:
    return amended(read_labelled(root, "petersburg"), has_outlines=False)
