"""Bringing a folder's files in line with its corrections, for `review` and `predict` alike."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from facade.errors import FacadeError
from facade.files import digest
from facade.images import read_photo
from facade.results.catalogue import Catalogue
from facade.results.corrected import up_to_date
from facade.results.formats import BUILDINGS
from facade.results.outputs import TABLES, file_names, write_missing_files, write_tables
from facade.results.record import Record
from facade.results.store import Store
from facade.structures import Array
from facade.survey.upright import turned

log = logging.getLogger(__name__)

Locate = Callable[[Record], Path]  # where a record's photo is


def publish(store: Store, outputs: Collection[str], locate: Locate | None = None) -> Catalogue:
    """The tables, and the files of each photo whose correction is newer than its record.

    Those records are saved last, so that what a kill interrupts is done again.
    """
    newer: dict[str, Record] = {}

    def with_correction(record: Record) -> Record:
        if record.revision != store.corrections.revision(record.photo.name):
            path = locate(record) if locate else store.path / record.photo.source
            record = newer[record.photo.name] = _rewritten(store, record, path, outputs)
        return record

    def read(names: Iterable[str]) -> Iterator[Record]:
        return (newer.get(each.photo.name, each) for each in store.records(names))

    records = Catalogue(map(with_correction, store.records()), read)
    written = {output for name, (output, _) in TABLES.items() if name in store.ledger}
    implied = {BUILDINGS} if records.has_building else set()
    write_tables(store, records, {*outputs, *written, *implied})
    for record in newer.values():
        store.save(record)
    return records


def pixels_of(record: Record, path: Path) -> Array:
    if digest(path) != record.photo.sha256:
        raise FacadeError(f"{path} is missing, or is not the photo that was measured")
    return turned(read_photo(path), record.findings.quarter_turns)


def _rewritten(store: Store, old: Record, path: Path, outputs: Collection[str]) -> Record:
    new = up_to_date(old, store.corrections)
    files = {*file_names(old), *file_names(new)}
    if digest(path) == old.photo.sha256:
        store.discard(files)
    else:
        store.set_aside(files)  # without the photo, they could not be made again
    try:
        write_missing_files(store, new, cache(lambda: pixels_of(new, path)), outputs)
    except FacadeError as error:
        log.warning("%s: its pictures are not drawn anew: %s", new.photo.name, error)
    return replace(new, findings=replace(new.findings))  # without its unpacked masks
