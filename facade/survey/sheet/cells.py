"""The cells of a workbook or a delimited text file, as text."""

import csv
import io
import logging
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
    load_workbook,
)

from facade.errors import FacadeError

log = logging.getLogger(__name__)

Table = Iterator[tuple[str, list[str]]]  # each row's place, such as "line 3", and its cells
Ranges = list[tuple[tuple[int, int], tuple[int, int]]]  # first and last row and column

MAX_MEGABYTES = 100
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
DELIMITERS = ",;\t|"


def possible_tables(path: Path) -> list[Table]:
    """Each tab of a workbook, or a text split at each of the usual delimiters."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise FacadeError(f"{path} is over the limit of {MAX_MEGABYTES} MB for a sheet")
    content = path.read_bytes()
    if content.startswith(WORKBOOK_STARTS):
        return [_tab_rows(*tab) for tab in _visible_tabs(path, content)]
    text = _decoded(path, content)
    return [_text_rows(text, delimiter) for delimiter in DELIMITERS]


def _decoded(path: Path, content: bytes) -> str:
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    )
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise FacadeError(f"{path} is neither text nor a workbook; save it as CSV UTF-8")
    if match.encoding == "cp1252":
        log.warning("%s is read as Windows-1252; if its names look wrong, save it as UTF-8", path)
    return str(match)


def _text_rows(text: str, delimiter: str) -> Table:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        place = f"line {reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise ValueError(f"{place}: a quotation mark is out of place ({error})") from error
        yield place, [cell.strip() for cell in cells]


def _visible_tabs(path: Path, content: bytes) -> list[tuple[CalamineSheet, Ranges]]:
    try:
        workbook = load_workbook(io.BytesIO(content))
        return [
            _with_merged_cells(workbook, tab.name)
            for tab in workbook.sheets_metadata
            if tab.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise FacadeError(f"{path} cannot be read as a workbook: {error}") from error


def _with_merged_cells(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Ranges]:
    try:
        tab = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in .ods
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return tab, tab.merged_cell_ranges


def _tab_rows(tab: CalamineSheet, merged: Ranges) -> Table:
    stored = tab.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_shown(cell) for cell in row] for row in stored]
    for (top, left), (bottom, right) in merged:
        for row in rows[top : bottom + 1]:
            for column in range(left, min(right + 1, len(row))):
                row[column] = rows[top][left]
    for number, row in enumerate(rows, start=1):
        yield f"row {number} of {tab.name}", row


def _as_shown(cell: object) -> str:
    if isinstance(cell, float):  # a workbook holds 101 as 101.0
        return str(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell).strip()
