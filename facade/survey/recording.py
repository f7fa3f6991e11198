"""Each photo to a record and its files."""

import math
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from facade.errors import FacadeError, report
from facade.measure.given import Given
from facade.measure.walls import measure
from facade.progress import track
from facade.results.corrected import uncorrected, up_to_date
from facade.results.outputs import Pixels, file_names, set_aside_files, write_missing_files
from facade.results.record import Findings, Photo, Record
from facade.results.store import Store
from facade.survey import remarks
from facade.survey.ahead import QUICK_PIXELS
from facade.survey.facts import Facts, Stated
from facade.survey.photos import PhotoFile
from facade.survey.request import Request
from facade.survey.upright import turned


class Surveyor(Protocol):
    """Where walls and openings come from: a model, or labels."""

    command: str
    photos: Sequence[PhotoFile]
    label_inputs: Sequence[Path]
    method: dict[str, Any]  # results of two methods are never mixed
    outputs: set[str]  # that it always writes

    def expect(self, photos: Sequence[PhotoFile]) -> None:
        """These have no record, and will be looked at in this order."""

    def look(
        self, photo: PhotoFile, given: Given, before: Record | None, wanted: Collection[str]
    ) -> tuple[Findings, Pixels]:
        """`before` is what the same method found in the same photo, if that is stored."""


@dataclass
class Recording:
    surveyor: Surveyor
    request: Request
    facts: Facts
    store: Store
    outputs: set[str]
    finished: int = 0

    def record(self, photos: Sequence[PhotoFile]) -> None:
        """While one photo is looked at, a thread measures and writes the one before it."""
        self.surveyor.expect([photo for photo in photos if photo.name not in self.store])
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

    def _finish(
        self,
        photo: PhotoFile,
        stated: Stated,
        findings: Findings,
        pixels: Pixels,
        before: Record | None,
    ) -> None:
        original = self._measured(photo, stated, findings, before and uncorrected(before))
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

    def _measured(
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
