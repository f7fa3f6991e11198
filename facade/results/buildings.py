"""Gathering the walls of many photos into buildings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from facade.files import plain_name
from facade.measure.buildings.building import Building
from facade.measure.buildings.parts import PhotoWall
from facade.measure.figures import MeasuredWall, WallFigures
from facade.measure.site.match import Match
from facade.results.record import Record


def buildings_of(records: Iterable[Record]) -> list[Building]:
    """By name. A main wall with a size or a given azimuth, but no building, is one of its own."""
    named: dict[str, list[PhotoWall]] = defaultdict(list)
    buildings = []
    for record in records:
        has_azimuth = record.given.for_wall(1).azimuth is not None
        mapped = {footprint.name for footprint in record.given.footprints or ()}
        for wall in _walls(record):
            if name := wall.figures.building:  # letter case counts in an id, but not as typed
                named[name if name in mapped else plain_name(name)].append(wall)
            elif wall.figures.wall == 1 and (wall.figures.width_m or has_azimuth):
                buildings.append(Building(record.photo.name, [wall], record.photo.stem))
    for walls in named.values():
        walls.sort(key=lambda wall: wall.image)
        buildings.append(Building(walls[0].figures.building, walls))
    return sorted(buildings, key=lambda building: building.name)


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
