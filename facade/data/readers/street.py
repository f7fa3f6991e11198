"""Street photos from Roboflow Universe, in COCO files."""

from pathlib import Path

from facade.data.readers.labelled import read_labelled
from facade.data.readers.record import Record, amended


def read_street(root: Path) -> list[Record]:
    """Its facades are all that is in sight of one or more buildings, and so are no walls."""
    return amended(read_labelled(root, "street"), walls=None)
