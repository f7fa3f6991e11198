"""Which format a folder's labels are in."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from facade.data.formats import box_table, coco, cvat, label_studio, labelme, masks, via, voc, yolo
from facade.data.formats.class_lists import NUMBERING
from facade.data.formats.folder import LabelFolder
from facade.data.formats.reading import MALFORMED, first_text, reading
from facade.data.formats.shapes import Entry
from facade.errors import FacadeError

DOCUMENTS: dict[str, tuple[Callable[..., bool], Callable[..., Iterator[Entry]]]] = {
    "COCO": (coco.is_coco, coco.read_coco),
    "LabelMe": (labelme.is_labelme, labelme.read_labelme),
    "VIA": (via.is_via, via.read_via),
    "CVAT": (cvat.is_cvat, cvat.read_cvat),
    "Label Studio": (label_studio.is_label_studio, label_studio.read_label_studio),
    "Pascal VOC": (voc.is_voc, voc.read_voc),
}
# Tools export these beside their own format, or beside one another. The first holds the most.
FALLBACKS = ("Label Studio", "masks", "Pascal VOC", "a table of boxes")
LABEL_WORDS = re.compile(r'<annotation|"(shapes|images|annotations|categories|regions|_via_\w+)"')


def read_entries(folder: LabelFolder) -> list[Entry]:
    """A photo may have several, and they are not yet checked against it."""
    found: dict[str, list[Entry]] = defaultdict(list)
    unread: dict[str, list[Iterator[Entry]]] = defaultdict(list)
    for kind, entries in _label_files(folder):
        if kind in FALLBACKS:
            unread[kind].append(entries)
        else:
            found[kind] += entries
    for kind in sorted(unread, key=FALLBACKS.index):
        if not found:
            found[kind] = [entry for entries in unread[kind] for entry in entries]
        elif kind != "masks":  # beside other labels, they are only a rendering
            folder.notes[f"files of {kind} beside other labels, passed over"] += len(unread[kind])
    everything = [entry for entries in found.values() for entry in entries]
    if folder.orphans and not everything:
        raise folder.orphans[0][1]
    _check_one_format(folder, {kind: entries for kind, entries in found.items() if entries})
    return everything


def _label_files(folder: LabelFolder) -> Iterator[tuple[str, Iterator[Entry]]]:
    """Each format that is present, with entries that are read when they are asked for."""
    for path in folder.label_files(".json", ".xml", ".csv"):
        content = _parsed(folder, path)
        if kind := next((name for name, (fits, _) in DOCUMENTS.items() if fits(content)), None):
            yield kind, _read_document(folder, path, kind, content)
        elif path.name != NUMBERING and path.suffix.lower() != ".csv":
            folder.notes["JSON or XML files in no known format, passed over"] += 1
    if yolo_files := yolo.label_files(folder):
        yield "YOLO", yolo.read_yolo(folder, yolo_files)
    if mask_files := masks.mask_files(folder):
        yield "masks", masks.read_masks(folder, mask_files)
    for path in box_table.table_files(folder, other_than=set(yolo_files)):
        yield "a table of boxes", box_table.read_table(folder, path)


def _read_document(folder: LabelFolder, path: Path, kind: str, content: Any) -> Iterator[Entry]:
    _, read = DOCUMENTS[kind]
    with reading(path, kind):
        yield from read(folder, path, content)


def _parsed(folder: LabelFolder, path: Path) -> Any:
    """A broken file is an error if it may hold labels. Folders hold much else."""
    with reading(path, "labels"):
        if path.suffix.lower() == ".csv":
            return _rows_of_json(path)
        parse = json.loads if path.suffix.lower() == ".json" else ElementTree.fromstring
        try:
            return parse(path.read_bytes())
        except MALFORMED:
            text = path.read_text("utf-8", "ignore")
            is_cut_short = len(text) < 40 and folder.has_photo_called(path.stem)
            if folder.only or is_cut_short or LABEL_WORDS.search(text):
                raise
    return None


def _rows_of_json(path: Path) -> list[dict[str, Any]]:
    """The CSV exports of VIA and Label Studio, whose cells hold JSON."""
    if not re.match(r".*\b(region_shape_attributes|annotator)\b", first_text(path)):
        return []
    text = path.read_text("utf-8-sig")
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    rows = list(csv.DictReader(io.StringIO(text)))
    for row in rows:
        row |= {key: json.loads(cell) for key, cell in row.items() if re.match(r"\[?\{", cell)}
    return rows


def _check_one_format(folder: LabelFolder, found: dict[str, list[Entry]]) -> None:
    """A second format may only repeat photos of the first. Others may well be copies of them."""
    photos = [{entry.photo for entry in entries} for entries in found.values()]
    if photos and set.union(*photos) not in photos:
        both = " and ".join(f"{kind} ({entries[0].source})" for kind, entries in found.items())
        raise FacadeError(
            f"{folder.root} holds labels in two formats, {both}; name a folder or file with one"
        )
