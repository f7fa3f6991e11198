"""What a command tells its user about its results."""

import logging
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from facade.measure.buildings.building import Building
from facade.measure.buildings.rows import NO_SIZE, NO_WALL_MEASURED, building_check
from facade.results.buildings import buildings_of
from facade.results.formats import BUILDINGS, MODELS
from facade.results.pictures import plural
from facade.results.record import TURN_IGNORED, Record
from facade.results.sharing import Shard
from facade.results.store import Store

log = logging.getLogger(__name__)


def on_photo(record: Record) -> None:
    if record.findings.quarter_turns:
        log.warning("%s: %s", record.photo.name, TURN_IGNORED)
    has_metres = any(wall.figures.width_m for wall in record.measurement.walls[:1])
    if (record.given.width_m or record.given.height_m) and not has_metres:
        log.warning("%s: there is no outlined wall that could take its size", record.photo.name)


def on_buildings(store: Store, outputs: Collection[str]) -> None:
    if BUILDINGS not in outputs:
        return
    buildings = buildings_of(store.records())
    if MODELS.intersection(outputs):
        _on_missing_models(buildings)
    if flagged := sum(bool(building_check(building)) for building in buildings):
        log.info("%s: see `check` in buildings.csv.", _need(flagged, len(buildings), "building"))


def _on_missing_models(buildings: list[Building]) -> None:
    if not buildings:
        log.warning("There is no model to write, as no wall has a building or a size")
    for building in buildings:
        if not building.height:
            reason = NO_SIZE if building.used else NO_WALL_MEASURED
            log.warning("%s gets no model: %s", building.name, reason)


def closing_line(store: Store, out: Path) -> str:
    count: Counter[str] = Counter()
    for record in store.records():
        walls = [wall.figures for wall in record.measurement.walls]
        flagged = sum(bool(wall.check) for wall in walls)
        count.update(photos=1, walls=len(walls), flagged=flagged, empty=int(not walls))
    line = f"Results for {plural(count['photos'], 'photo')} in {out}"
    if count["empty"]:
        line += f", {count['empty']} of them with no wall"
    line += f". {_need(count['flagged'], count['walls'], 'wall')}"
    return line + (": see `check` in walls.csv." if count["flagged"] else ".")


def on_shard(shard: Shard, photos: int, out: Path) -> str:
    return (
        f"Shard {shard} has its {plural(photos, 'photo')} in {out}. Once all shards have ended, "
        "run the same command without --shard to write the tables."
    )


def _need(flagged: int, count: int, name: str) -> str:
    return f"{flagged} of {plural(count, name)} {'needs' if flagged == 1 else 'need'} a look"
