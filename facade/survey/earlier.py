"""Squaring a folder's earlier results with a new command, so that none are mixed or lost."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from facade.errors import FacadeError
from facade.files import digest, plain_name
from facade.results.outputs import expected_files, set_aside_files
from facade.results.record import PHOTO_MISSING, Photo, Record
from facade.results.sharing import in_use, running_shard
from facade.results.store import Settings, Store
from facade.survey.photos import PhotoFile

log = logging.getLogger(__name__)


def check_inputs(store: Store, inputs: Iterable[Path]) -> None:
    """We never move or replace what the command itself reads."""
    for path in inputs:
        real = path.expanduser().resolve()
        if real.is_dir() and store.path.is_relative_to(real):
            raise FacadeError(f"results in {path} would be taken for labels; choose another --out")
        if (
            real.is_relative_to(store.path)
            and real.relative_to(store.path).as_posix() in store.ledger
        ):
            raise FacadeError(f"{path} is a result in {store.path}; choose another --out")


def continued(store: Store, wanted: Settings) -> Settings:
    """A folder goes on writing each format that it has been asked for."""
    stored = store.settings()
    if stored is None or not _agree(stored, wanted):
        return wanted
    return replace(wanted, outputs=wanted.outputs | stored.outputs)


def check_room(store: Store, wanted: Settings, photos: Sequence[PhotoFile]) -> None:
    stems = [photo.stem for photo in photos]
    store.check_free(expected_files(stems, continued(store, wanted).outputs))


def check_shards_agree(store: Store, wanted: Settings) -> None:
    if (running := running_shard(store.path)) and not _agree(store.settings(), wanted):
        raise in_use(store.path, running, ", with other weights or options")


def take_over(store: Store, wanted: Settings, photos: Sequence[PhotoFile]) -> Settings:
    if _agree(store.settings(), wanted):
        update_records(store, store.records(), photos)
    settings = adopt(store, wanted)
    _follow_renamed(store, photos)
    return settings


def adopt(store: Store, wanted: Settings) -> Settings:
    """Give the folder its settings. Results of another method are set aside."""
    stored, settings = store.settings(), continued(store, wanted)
    if not _agree(stored, wanted):
        if stored:
            is_older = stored.version < wanted.version
            cause = "an earlier version" if is_older else "other weights, labels or options"
            log.warning("%s holds results of %s, which are set aside whole", store.path, cause)
        store.set_aside_whole()
    store.save_settings(settings)
    return settings


def update_records(store: Store, records: Iterable[Record], photos: Sequence[PhotoFile]) -> None:
    """Afterwards, each of these that has a photo's name is a record of that photo as it is now."""
    by_name = {photo.name: photo for photo in photos}
    by_stem = {plain_name(photo.stem): photo for photo in photos}
    by_path = {photo.path.resolve(): photo for photo in photos}
    by_content = cache(lambda: {photo.sha256: photo for photo in photos if photo.sha256})
    outdated, absent = [], {}
    for old in (record.photo for record in records):
        source = (store.path / old.source).resolve()
        namesake = by_name.get(old.name) or by_stem.get(plain_name(old.stem))
        if namesake and _is_same(old, namesake):
            continue
        if namesake and source not in by_path and digest(source) not in ("", namesake.sha256):
            raise FacadeError(
                f"{namesake.path} would take the name of {source}, whose results are in "
                f"{store.path}; give both in one command, or choose another --out"
            )
        if namesake or source in by_path or (not source.exists() and old.sha256 in by_content()):
            outdated.append(old.name)
        else:
            absent[old.name] = not source.exists()

    for record in store.records(outdated):
        set_aside_files(store, record)
        store.remove(record)
    for record in store.records(absent):
        is_missing = absent[record.photo.name]
        if is_missing != record.photo.is_missing:
            store.save(replace(record, photo=replace(record.photo, is_missing=is_missing)))
            if is_missing:
                log.warning("%s: %s; its results stay", record.photo.name, PHOTO_MISSING)


def _follow_renamed(store: Store, photos: Sequence[PhotoFile]) -> None:
    """A correction belongs to a photo's content, which a command may call by a new name."""
    names, corrections = {photo.name for photo in photos}, store.corrections
    orphans = {
        correction.sha256: correction
        for correction in corrections
        if correction.sha256 and correction.name not in names and not store.record(correction.name)
    }
    for photo in photos if orphans else ():
        if photo.sha256 in orphans and not corrections.revision(photo.name):
            orphan = orphans.pop(photo.sha256)
            corrections.save(replace(orphan, name=photo.name))
            corrections.remove(orphan.name)


def _agree(stored: Settings | None, wanted: Settings) -> bool:
    return stored is not None and (stored.version, stored.method) == (wanted.version, wanted.method)


def _is_same(old: Photo, new: PhotoFile) -> bool:
    return (old.name, old.stem, old.sha256) == (new.name, new.stem, new.sha256)
