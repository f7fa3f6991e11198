"""Boxes in a CSV or text file, with a row for each."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from facade.data.formats.box_columns import Row, columns_of, is_header
from facade.data.formats.class_lists import class_list_beside
from facade.data.formats.folder import LabelFolder
from facade.data.formats.outlines import polygon, rectangle
from facade.data.formats.reading import first_text, reading
from facade.data.formats.shapes import BOXES, Entry, Shape, shape_label, split_named
from facade.images import upright_size
from facade.structures import Array, Size

LINE_OF_BOXES = re.compile(r"(.+?\.\w+)((?: +(?:[\d.-]+,){4}\d+)+)")  # as Keras YOLO has them


def table_files(folder: LabelFolder, other_than: set[Path]) -> list[Path]:
    files = [p for p in folder.label_files(".csv", ".tsv", ".txt") if p not in other_than]
    return [path for path in files if any(map(columns_of, _cells(first_text(path))))]


def read_table(folder: LabelFolder, path: Path) -> Iterator[Entry]:
    with reading(path, "a table of boxes"):
        rows = list(_rows(path))
        boxes = [_box(row) for row in rows]
        are_fractions = all(box.max() <= 1.5 for box in boxes if box is not None)
        photos = defaultdict(list)
        for row, box in zip(rows, boxes, strict=True):
            photos[row.get("photo", path.stem)].append((row, box))
        numbered = class_list_beside(path)
        for written, members in photos.items():
            photo = folder.photo(written, path)
            size = _size(members[0][0]) or upright_size(photo)
            scale = size[::-1] * 2 if are_fractions else 1
            shapes = [
                Shape(_label(row, numbered), [rectangle(*box * scale)])
                for row, box in members
                if box is not None
            ]
            folder.notes[BOXES] += len(shapes)
            split = split_named(members[0][0].get("split", ""), path.stem)
            yield Entry(path, photo, shapes, size, split)


def _cells(text: str) -> Iterator[list[str]]:
    for line in filter(None, map(str.strip, text.splitlines())):
        if found := LINE_OF_BOXES.fullmatch(line):
            yield from ([found[1], *box.split(",")] for box in found[2].split())
        else:
            delimiter = next((mark for mark in "\t;," if line.count(mark) >= 4), " ")
            (cells,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            trimmed = [cell.strip() for cell in cells]
            while trimmed and not trimmed[-1]:
                trimmed.pop()
            yield trimmed


def _rows(path: Path) -> Iterator[Row]:
    """There may be a title above the headings."""
    table = list(filter(None, _cells(path.read_text("utf-8-sig"))))
    first = next(filter(columns_of, table), [])
    columns = columns_of(first)
    if is_header(first):
        table = [cells for cells in table[table.index(first) :] if cells != first]
    for cells in table:
        if len(cells) > len(columns):
            raise ValueError(f"the row of {cells[0]} has more cells than there are columns")
        yield {column: cell for column, cell in zip(columns, cells, strict=False) if cell}


def _box(row: Row) -> Array | None:
    """A row with no numbers is a photo with no objects."""

    def pair(*columns: str) -> Array:
        return polygon([row[column].replace(",", ".") for column in columns])[0]

    if not row.keys() & {"left", "top", "centre x", "centre y"}:
        return None
    if "right" in row:
        start, end = pair("left", "top"), pair("right", "bottom")
        if (end < start).any():
            raise ValueError("a box ends before it starts; if it has sizes, head them x, y, w, h")
    else:
        extent = pair("width", "height")
        start = pair("left", "top") if "left" in row else pair("centre x", "centre y") - extent / 2
        end = start + extent
    return np.concatenate([start, end])


def _size(row: Row) -> Size | None:
    height, width = (int(float(row.get(f"photo {side}", 0))) for side in ("height", "width"))
    return Size(height, width) if height and width else None


def _label(row: Row, numbered: dict[int, str]) -> str:
    typed = row.get("class", "")
    return numbered.get(int(typed), typed) if typed.isdecimal() else shape_label(typed)
