"""The tables over all photos. Each takes a way to go through the records, as often as it needs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from pathlib import Path

from facade.measure.buildings import BUILDING_COLUMNS, building_figures
from facade.measure.figures import Opening, WallFigures
from facade.results.record import Record
from facade.results.summary import Summary, summarise
from facade.results.tables import write_table

Records = Callable[[], Iterable[Record]]
Row = dict[str, object]


def write_walls(path: Path, records: Records) -> None:
    columns = _columns(WallFigures)

    def rows() -> Iterator[Row]:
        for record in records():
            for wall in record.measurement.walls:
                given = record.given.for_wall(wall.figures.wall)
                yield _row(record, wall.figures) | _beside(columns, given.other)

    _write_with_own_columns(path, columns, rows(), records)


def write_summary(path: Path, records: Records) -> None:
    columns = _columns(Summary)
    rows = (
        _row(record, summary_of(record)) | _beside(columns, record.given.other)
        for record in records()
    )
    _write_with_own_columns(path, columns, rows, records)


def summary_of(record: Record) -> Summary:
    labels = [found.label for found in record.findings.objects]
    return summarise(labels, record.measurement, record.notes)


def write_openings(path: Path, records: Records) -> None:
    rows = (_row(record, each) for record in records() for each in record.measurement.openings)
    write_table(path, _columns(Opening), rows)


def write_buildings(path: Path, records: Records) -> None:
    walls: dict[str, list[WallFigures]] = defaultdict(list)
    own: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for record in records():
        if record.given.building or record.given.azimuth is not None:
            building = record.given.building or record.photo.name
            unseen = WallFigures(wall=1, windows=0, doors=0, shops=0)
            walls[building].append(next((w.figures for w in record.measurement.walls), unseen))
            for heading, cell in _beside(BUILDING_COLUMNS, record.given.other).items():
                own[building][heading][cell] = None
    rows = (
        {"building": building}
        | building_figures(walls[building])
        | {heading: "; ".join(filter(None, cells)) for heading, cells in own[building].items()}
        for building in sorted(walls)
    )
    _write_with_own_columns(path, BUILDING_COLUMNS, rows, records)


def _columns(row_type: type) -> list[str]:
    return ["image", *(field.name for field in fields(row_type))]


def _row(record: Record, figures: object) -> Row:
    return {"image": record.photo.name} | vars(figures)


def _beside(columns: list[str], own: dict[str, str]) -> dict[str, str]:
    """The user's own cells, under headings that are not among ours."""
    return {f"sheet_{name}" if name in columns else name: cell for name, cell in own.items()}


def _write_with_own_columns(
    path: Path, columns: list[str], rows: Iterable[Row], records: Records
) -> None:
    own = {name: None for record in records() for name in _beside(columns, record.given.other)}
    write_table(path, [*columns, *own], rows)
