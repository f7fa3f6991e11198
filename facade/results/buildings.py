"""Gathering the walls of many photos into buildings."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from facade.files import plain_name
from facade.measure.buildings.building import Building
from facade.measure.buildings.parts import PhotoWall
from facade.measure.figures import MeasuredWall, WallFigures
from facade.measure.site.match import Match
from facade.results.record import Record

Read = Callable[[Iterable[str]], Iterable[Record]]  # the records of these photos, in this order


class Key(NamedTuple):
    """What the walls of one building share."""

    name: str
    stem: str = ""  # of the photo that it is named after, if it has no name of its own


class Buildings:
    """By name. Each is gathered anew from its photos' records, so one is in memory at a time."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self._spellings: dict[Key, dict[str, str]] = {}  # of each one's name, by photo

    def add(self, record: Record) -> None:
        for key, wall in _keyed_walls(record):
            spellings = self._spellings.setdefault(key, {})
            spellings.setdefault(wall.image, wall.figures.building or key.name)

    def names(self) -> dict[Key, str]:
        """In order, and each as its first photo spells it."""
        names = ((spellings[min(spellings)], key) for key, spellings in self._spellings.items())
        return {key: name for name, key in sorted(names)}

    def __iter__(self) -> Iterator[Building]:
        for key, name in self.names().items():
            records = self._read(sorted(self._spellings[key]))
            walls = [wall for each in records for own, wall in _keyed_walls(each) if own == key]
            yield Building(name, walls)


def buildings_of(records: Iterable[Record]) -> Buildings:
    """For records that are in memory anyway."""
    by_name = {record.photo.name: record for record in records}
    buildings = Buildings(lambda names: (by_name[name] for name in names))
    for record in by_name.values():
        buildings.add(record)
    return buildings


def _keyed_walls(record: Record) -> Iterator[tuple[Key, PhotoWall]]:
    """A main wall with a size or a given azimuth, but no building, is one of its own."""
    has_azimuth = record.given.for_wall(1).azimuth is not None
    mapped = {footprint.name for footprint in record.given.footprints or ()}
    for wall in _walls(record):
        if name := wall.figures.building:  # letter case counts in an id, but not as typed
            yield Key(name if name in mapped else plain_name(name)), wall
        elif wall.figures.wall == 1 and (wall.figures.width_m or has_azimuth):
            yield Key(record.photo.name, record.photo.stem), wall


def _walls(record: Record) -> Iterator[PhotoWall]:
    """A photo in which the model found no wall still counts, as one that gave no ratio."""
    walls = record.measurement.walls
    if not (walls or record.original):
        unseen = WallFigures(wall=1, windows=0, doors=0, shops=0, building=record.given.building)
        walls = [MeasuredWall(unseen, 0, 0, None)]
    footprints = {footprint.name: footprint for footprint in record.given.footprints or ()}
    for wall in walls:
        number, match = wall.figures.wall, wall.match or Match()
        footprint = None if match.side is None else footprints.get(match.building)
        given = record.given.for_wall(number)
        openings = [each for each in record.measurement.openings if each.wall == number]
        yield PhotoWall(
            image=record.photo.name,
            figures=wall.figures,
            match=match,
            footprint=footprint,
            part=given.part,
            openings=openings,
            other=given.other,
            camera=record.findings.camera.position,
        )
