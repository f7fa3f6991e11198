"""A command from start to finish: each photo to a record and its files, and then the tables."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from facade.errors import FacadeError, report
from facade.measure.walls import measure
from facade.progress import track
from facade.results import outputs
from facade.results.lock import locked
from facade.results.pictures import plural
from facade.results.record import TURN_IGNORED, Findings, Photo, Record
from facade.results.store import Settings, Store
from facade.survey import earlier
from facade.survey.photos import PhotoFile
from facade.survey.request import Facts, Request

log = logging.getLogger(__name__)

QUICK_TABLES = 100  # records; the tables of more would keep Ctrl-C waiting


class Surveyor(Protocol):
    """Where walls and openings come from: a model, or labels."""

    command: str
    photos: Sequence[PhotoFile]
    label_inputs: Sequence[Path]
    method: dict[str, Any]  # results of two methods are never mixed
    outputs: set[str]  # that it always writes

    def look(
        self, photo: PhotoFile, before: Findings | None, wanted: Collection[str]
    ) -> tuple[Findings, outputs.Pixels]:
        """`before` is what the same method found in the same photo, if that is stored."""


def survey(surveyor: Surveyor, request: Request, facts: Facts) -> int:
    """Returns how many photos failed. Each has been named, and the others are done."""
    store, photos = Store(request.out), surveyor.photos
    wanted = Settings(surveyor.method, request.outputs | surveyor.outputs)
    sheet = [request.facades] if request.facades else []
    earlier.check_inputs(store, [*sheet, *surveyor.label_inputs, *(each.path for each in photos)])
    earlier.check_room(store, wanted, photos)
    with locked(store.path, surveyor.command):
        run = _Run(
            surveyor, request, facts, store, earlier.take_over(store, wanted, photos).outputs
        )
        try:
            failures = sum(not run.finish(photo) for photo in track(photos, "Photos", len(photos)))
        except KeyboardInterrupt:
            if len(store) <= QUICK_TABLES:
                run.write_tables()
            log.warning("Stopped; run the same command again to go on")
            raise
        run.write_tables()
        log.info("%s", _closing_line(store, request.out))
    return failures


class _Run:
    def __init__(
        self, surveyor: Surveyor, request: Request, facts: Facts, store: Store, wanted: set[str]
    ) -> None:
        self.surveyor, self.request, self.facts = surveyor, request, facts
        self.store, self.wanted = store, wanted

    def finish(self, photo: PhotoFile) -> bool:
        """Whether the photo has its record and its files. If not, the reason has been reported."""
        try:
            before = self.store.record(photo.name)
            findings, pixels = self.surveyor.look(photo, before and before.findings, self.wanted)
            record = self._record(photo, findings, before)
            self._store(record, before)
            outputs.write_missing_files(self.store, record, pixels, self.wanted)
        except FacadeError as error:
            report(error)
            return False
        if findings.quarter_turns:
            log.warning("%s: %s", photo.name, TURN_IGNORED)
        if (record.given.width_m or record.given.height_m) and not _has_metres(record):
            log.warning("%s: there is no outlined wall that could take its size", photo.name)
        return True

    def _record(self, file: PhotoFile, findings: Findings, before: Record | None) -> Record:
        photo = Photo(file.name, file.stem, self.request.from_out(file.path), file.sha256)
        given, sheet = self.facts.of(file.name, before)
        if before and (before.findings, before.given) == (findings, given):
            return Record(photo, findings, given, before.measurement, sheet)
        return Record(photo, findings, given, measure(findings.scene, given), sheet)

    def _store(self, record: Record, before: Record | None) -> None:
        """Files that are there must be those of the stored record, also after a kill."""
        if before is None:
            self.store.set_aside(outputs.file_names(record))
        elif _shown(before) != _shown(record):
            outputs.set_aside_files(self.store, before)
        if record != before:
            self.store.save(record)

    def write_tables(self) -> None:
        records = partial(self.store.records, self.store.names())
        outputs.write_tables(self.store, records, self.wanted)


def _shown(record: Record) -> object:
    """What a photo's files show."""
    return record.measurement, record.findings.objects, record.given


def _has_metres(record: Record) -> bool:
    return any(wall.figures.width_m for wall in record.measurement.walls[:1])


def _closing_line(store: Store, out: Path) -> str:
    count: Counter[str] = Counter()
    for record in store.records():
        walls = [wall.figures for wall in record.measurement.walls]
        flagged = sum(bool(wall.check) for wall in walls)
        count.update(photos=1, walls=len(walls), flagged=flagged, empty=int(not walls))
    line = f"Results for {plural(count['photos'], 'photo')} in {out}"
    if count["empty"]:
        line += f", {count['empty']} of them with no wall"
    verb = "needs" if count["flagged"] == 1 else "need"
    line += f". {count['flagged']} of {plural(count['walls'], 'wall')} {verb} a look"
    return line + (": see `check` in walls.csv." if count["flagged"] else ".")
