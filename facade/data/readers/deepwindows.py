"""The DeepWindows authors' own download."""

from pathlib import Path

from facade.data.readers.labelled import read_labelled
from facade.data.readers.record import Record
from facade.files import find_files

WHOLE_SET = "Window_Instances_ALL_*.json"  # the other COCO files beside it repeat its parts


def read_deepwindows(root: Path) -> list[Record]:
    has_whole_set = any(path.match(WHOLE_SET) for path in find_files(root, [".json"]))
    return read_labelled(root, "deepwindows", WHOLE_SET if has_whole_set else "*")
