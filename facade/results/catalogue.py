"""All the photos of a folder, for the files that cover them all."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from facade.results.buildings import Buildings, Read
from facade.results.record import Record
from facade.structures import Size


class Entry(NamedTuple):
    """The little of a record that is needed apart from its rows."""

    name: str
    size: Size
    classes: tuple[str, ...]
    headings: tuple[str, ...]  # of the sheet's own columns
    walls: int
    flagged: int


class Catalogue:
    """In the order of their names. Records are read one at a time, as often as they are needed."""

    def __init__(self, records: Iterable[Record], read: Read) -> None:
        """`records` are all of them, in any order."""
        self.read, self.buildings = read, Buildings(read)
        self.entries: list[Entry] = []
        self.has_building = False
        for record in records:
            self.entries.append(_entry(record))
            self.buildings.add(record)
            self.has_building |= any(wall.figures.building for wall in record.measurement.walls)
        self.entries.sort()

    def __iter__(self) -> Iterator[Record]:
        return iter(self.read(entry.name for entry in self.entries))


def _entry(record: Record) -> Entry:
    """Words that all records repeat are interned, and so kept once."""
    walls = record.measurement.walls
    return Entry(
        name=record.photo.name,
        size=record.findings.camera.size,
        classes=tuple(map(sys.intern, record.findings.classes)),
        headings=tuple(map(sys.intern, record.given.other)),
        walls=len(walls),
        flagged=sum(bool(wall.figures.check) for wall in walls),
    )
