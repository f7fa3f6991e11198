"""The tables over all photos."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path

from facade.measure.buildings.parts import PhotoWall
from facade.measure.buildings.rows import (
    BUILDING_COLUMNS,
    SIDE_COLUMNS,
    Row,
    building_row,
    joined,
    side_row,
)
from facade.measure.figures import Opening, WallFigures
from facade.results.catalogue import Catalogue
from facade.results.record import Record
from facade.results.summary import Summary, summarise
from facade.results.tables import write_table


def write_walls(path: Path, records: Catalogue) -> None:
    rows = (row for record in records for row in wall_rows(record))
    _write_with_own_columns(path, _columns(WallFigures), rows, records)


def wall_rows(record: Record) -> Iterator[Row]:
    for wall in record.measurement.walls:
        given = record.given.for_wall(wall.figures.wall)
        yield _row(record, wall.figures) | _beside(_columns(WallFigures), given.other)


def write_summary(path: Path, records: Catalogue) -> None:
    columns = _columns(Summary)
    rows = (
        _row(record, summary_of(record)) | _beside(columns, record.given.other)
        for record in records
    )
    _write_with_own_columns(path, columns, rows, records)


def summary_of(record: Record) -> Summary:
    labels = [found.label for found in record.findings.objects]
    return summarise(labels, record.measurement, record.notes)


def write_openings(path: Path, records: Catalogue) -> None:
    rows = (_row(record, each) for record in records for each in record.measurement.openings)
    write_table(path, _columns(Opening), rows)


def write_buildings(path: Path, records: Catalogue) -> None:
    rows = (
        building_row(building) | _beside(BUILDING_COLUMNS, _own_cells(building.walls))
        for building in records.buildings
    )
    _write_with_own_columns(path, BUILDING_COLUMNS, rows, records)


def write_sides(path: Path, records: Catalogue) -> None:
    rows = (
        side_row(building, side)
        | _beside(SIDE_COLUMNS, _own_cells(side.measured.walls if side.measured else []))
        for building in records.buildings
        for side in building.sides
    )
    _write_with_own_columns(path, SIDE_COLUMNS, rows, records)


def _own_cells(walls: list[PhotoWall]) -> dict[str, str]:
    headings = dict.fromkeys(heading for wall in walls for heading in wall.other)
    return {each: joined(wall.other.get(each, "") for wall in walls) for each in headings}


def _columns(row_type: type) -> list[str]:
    return ["image", *(field.name for field in fields(row_type))]


def _row(record: Record, figures: object) -> Row:
    return {"image": record.photo.name} | vars(figures)


def _beside(columns: list[str], own: dict[str, str]) -> dict[str, str]:
    return {_heading(columns, name): cell for name, cell in own.items()}


def _heading(columns: list[str], own: str) -> str:
    """The user's own cells go under headings that are not among ours."""
    return f"sheet_{own}" if own in columns else own


def _write_with_own_columns(
    path: Path, columns: list[str], rows: Iterable[Row], records: Catalogue
) -> None:
    own = {_heading(columns, name): None for entry in records.entries for name in entry.headings}
    write_table(path, [*columns, *own], rows)
