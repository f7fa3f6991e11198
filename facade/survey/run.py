"""A command from start to finish: each photo to a record and its files, and then the tables."""

import logging
import math
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from facade.errors import FacadeError, report
from facade.locking import locked
from facade.measure.given import Given
from facade.measure.walls import measure
from facade.progress import track
from facade.results.corrected import uncorrected, up_to_date
from facade.results.outputs import (
    Pixels,
    file_names,
    set_aside_files,
    write_missing_files,
)
from facade.results.record import Findings, Photo, Record
from facade.results.store import Settings, Store
from facade.survey import earlier, remarks
from facade.survey.photos import PhotoFile
from facade.survey.publishing import publish
from facade.survey.request import Facts, Request, Stated
from facade.survey.upright import turned

log = logging.getLogger(__name__)

# Ctrl-C waits for the writing thread and for the tables, so both are limited to what is quick.
QUICK_PIXELS, QUICK_RECORDS = 13_000_000, 100


class Surveyor(Protocol):
    """Where walls and openings come from: a model, or labels."""

    command: str
    photos: Sequence[PhotoFile]
    label_inputs: Sequence[Path]
    method: dict[str, Any]  # results of two methods are never mixed
    outputs: set[str]  # that it always writes

    def look(
        self, photo: PhotoFile, given: Given, before: Record | None, wanted: Collection[str]
    ) -> tuple[Findings, Pixels]:
        """`before` is what the same method found in the same photo, if that is stored."""


def survey(surveyor: Surveyor, request: Request, facts: Facts) -> int:
    """Returns how many photos failed. Each has been named, and the others are done."""
    store, photos = Store(request.out), surveyor.photos
    wanted = Settings(surveyor.method, request.outputs | surveyor.outputs)
    stated = filter(None, [request.facades, request.footprints])
    earlier.check_inputs(store, [*stated, *surveyor.label_inputs, *(each.path for each in photos)])
    earlier.check_room(store, wanted, photos)
    with locked(store.path, surveyor.command):
        run = _Run(
            surveyor, request, facts, store, earlier.take_over(store, wanted, photos).outputs
        )
        try:
            run.record_photos()
        except KeyboardInterrupt:
            if len(store) <= QUICK_RECORDS:
                run.write_tables()
            log.warning("Stopped; run the same command again to go on")
            raise
        run.write_tables()
        remarks.on_buildings(store, run.outputs)
        log.info("%s", remarks.closing_line(store, request.out))
    return len(photos) - run.finished


@dataclass
class _Run:
    surveyor: Surveyor
    request: Request
    facts: Facts
    store: Store
    outputs: set[str]
    finished: int = 0

    def record_photos(self) -> None:
        """While one photo is looked at, a thread measures and writes the one before it."""
        photos = self.surveyor.photos
        with ThreadPoolExecutor(1) as thread:
            writing: Future[None] = thread.submit(lambda: None)
            for photo in track(photos, "Photos", len(photos)):
                before = self.store.record(photo.name)
                original = uncorrected(before) if before else None
                try:
                    stated = self.facts.of(photo, original)
                    findings, pixels = self.surveyor.look(
                        photo, stated.given, original, self.outputs
                    )
                except FacadeError as error:
                    report(error)
                    continue
                writing.result()
                if math.prod(findings.camera.size) <= QUICK_PIXELS:
                    writing = thread.submit(self._finish, photo, stated, findings, pixels, before)
                else:
                    self._finish(photo, stated, findings, pixels, before)
            writing.result()

    def write_tables(self) -> None:
        publish(self.store, self.outputs)

    def _finish(
        self,
        photo: PhotoFile,
        stated: Stated,
        findings: Findings,
        pixels: Pixels,
        before: Record | None,
    ) -> None:
        original = self._record(photo, stated, findings, before and uncorrected(before))
        record = up_to_date(original, self.store.corrections)
        self._store(record, before)
        turns = record.findings.quarter_turns - findings.quarter_turns
        try:
            write_missing_files(self.store, record, lambda: turned(pixels(), turns), self.outputs)
        except FacadeError as error:
            report(error)
        else:
            self.finished += 1
            remarks.on_photo(record)

    def _record(
        self, file: PhotoFile, stated: Stated, findings: Findings, before: Record | None
    ) -> Record:
        photo = Photo(file.name, file.stem, self.request.from_out(file.path), file.sha256)
        given, sheet = stated
        if before and (before.findings, before.given) == (findings, given):
            return Record(photo, findings, given, before.measurement, sheet)
        return Record(photo, findings, given, measure(findings.scene, given), sheet)

    def _store(self, record: Record, before: Record | None) -> None:
        """Files that are there must be those of the stored record, also after a kill."""
        if before is None:
            self.store.set_aside(file_names(record))
        elif _shown(before) != _shown(record):
            set_aside_files(self.store, before)
        if record != before:
            self.store.save(record)


def _shown(record: Record) -> object:
    """What a photo's files show."""
    return record.measurement, record.findings.objects, record.given
