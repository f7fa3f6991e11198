"""What a command tells its user about its results."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

from facade.measure.buildings.rows import NO_SIZE, NO_WALL_MEASURED, building_check
from facade.results.buildings import Buildings
from facade.results.catalogue import Entry
from facade.results.formats import BUILDINGS, MODELS
from facade.results.pictures import plural
from facade.results.record import TURN_IGNORED, Record
from facade.results.sharing import Shard

log = logging.getLogger(__name__)


def on_photo(record: Record) -> None:
    if record.findings.quarter_turns:
        log.warning("%s: %s", record.photo.name, TURN_IGNORED)
    has_metres = any(wall.figures.width_m for wall in record.measurement.walls[:1])
    if (record.given.width_m or record.given.height_m) and not has_metres:
        log.warning("%s: there is no outlined wall that could take its size", record.photo.name)


def on_buildings(buildings: Buildings, outputs: Collection[str]) -> None:
    if BUILDINGS not in outputs:
        return
    wants_models, count = MODELS.intersection(outputs), len(buildings.names())
    if wants_models and not count:
        log.warning("There is no model to write, as no wall has a building or a size")
    flagged = 0
    for building in buildings:
        flagged += bool(building_check(building))
        if wants_models and not building.height:
            reason = NO_SIZE if building.used else NO_WALL_MEASURED
            log.warning("%s gets no model: %s", building.name, reason)
    if flagged:
        log.info("%s: see `check` in buildings.csv.", _need(flagged, count, "building"))


def closing_line(photos: Sequence[Entry], out: Path) -> str:
    line = f"Results for {plural(len(photos), 'photo')} in {out}"
    if empty := sum(not photo.walls for photo in photos):
        line += f", {empty} of them with no wall"
    flagged = sum(photo.flagged for photo in photos)
    line += f". {_need(flagged, sum(photo.walls for photo in photos), 'wall')}"
    return line + (": see `check` in walls.csv." if flagged else ".")


def on_shard(shard: Shard, photos: int, out: Path) -> str:
    return (
        f"Shard {shard} has its {plural(photos, 'photo')} in {out}. Once all shards have ended, "
        "run the same command without --shard to write the tables."
    )


def _need(flagged: int, count: int, name: str) -> str:
    return f"{flagged} of {plural(count, name)} {'needs' if flagged == 1 else 'need'} a look"
