"""A folder of results: a record for each photo, and the files that were written from them."""

import itertools
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from facade.errors import FacadeError
from facade.files import read_json, replacing, write_json
from facade.results import sharing, version1
from facade.results.corrections import Corrections
from facade.results.hidden_files import RECORDS, SETTINGS, file_name
from facade.results.ledger import Ledger
from facade.results.record import Record

log = logging.getLogger(__name__)

VERSION = 2  # of the records, and of the method by which they were measured
AS_JSON = TypeAdapter(Record)


@dataclass(frozen=True)
class Settings:
    method: dict[str, Any]  # what found the walls and openings; results of two are never mixed
    outputs: set[str]  # from `formats`: all that has been asked of the folder
    version: int = VERSION


class Store:
    def __init__(self, path: Path, is_shared: bool = False) -> None:
        """`is_shared` with other shards, which write into it at the same time."""
        self.path, self.is_shared = path.expanduser().resolve(), is_shared
        self.ledger = Ledger(self.path)
        self.corrections = Corrections(self.path)

    def __len__(self) -> int:
        return len(self._record_paths())

    def __contains__(self, name: str) -> bool:
        return self._record_path(name).exists()

    def turn(self) -> AbstractContextManager[object]:
        """To be held while changing files that belong to no one photo."""
        return sharing.turn(self.path) if self.is_shared else nullcontext()

    def settings(self) -> Settings | None:
        """None for a folder that holds no results."""
        stored = read_json(self.path / RECORDS / SETTINGS)
        if not stored:
            return None
        if stored["version"] > VERSION:
            raise FacadeError(f"{self.path} holds results of a later version; upgrade facade")
        if stored["version"] == 1:
            return Settings(stored, version1.outputs(stored), version=1)
        return Settings(stored["method"], set(stored["outputs"]), stored["version"])

    def save_settings(self, settings: Settings) -> None:
        content = vars(settings) | {"outputs": sorted(settings.outputs)}
        write_json(self.path / RECORDS / SETTINGS, content)

    def record(self, name: str) -> Record | None:
        return _read_record(self._record_path(name))

    def names(self) -> list[str]:
        return sorted(record.photo.name for record in self.records())

    def records(self, names: Iterable[str] | None = None) -> Iterator[Record]:
        """One at a time: those named, or else all of them in no order."""
        paths = self._record_paths() if names is None else map(self._record_path, names)
        return filter(None, map(_read_record, paths))

    def save(self, record: Record) -> None:
        content = AS_JSON.dump_python(record) | {"version": VERSION}
        write_json(self._record_path(record.photo.name), content)

    def remove(self, record: Record) -> None:
        self._record_path(record.photo.name).unlink()

    def check_free(self, names: Iterable[str]) -> None:
        if obstacle := next(filter(None, map(self.ledger.obstacle, names)), None):
            raise FacadeError(
                f"{obstacle} is in the way, and facade did not write it; "
                "move it, or choose another --out"
            )

    def write(self, name: str, writer: Callable[[Path], None]) -> None:
        """Whole or not at all. A file of ours that the user has edited is set aside first."""
        self.check_free([name])
        if self.ledger.is_edited(name):
            self.set_aside([name])
        with replacing(self.path / name) as partial:
            writer(partial)
            self.ledger.enter(name, partial)

    def set_aside(self, names: Iterable[str], record: Record | None = None) -> None:
        """Move those of the files that are ours to `earlier-N`, with a copy of their record."""
        if record:
            self._earlier.save(record)
            self.corrections.copy([record.photo.name], self._earlier.corrections)
        for name in filter(self.ledger.__contains__, names):
            if (self.path / name).is_file():
                self._earlier.ledger.enter(name, self.path / name)
                _move(self.path / name, self._earlier.path / name)
                self._remove_if_empty((self.path / name).parent)
            self.ledger.forget(name)

    def discard(self, names: Iterable[str]) -> None:
        """Remove those of the files that are ours. One that the user has edited is set aside."""
        for name in filter(self.ledger.__contains__, names):
            if not self.ledger.is_edited(name):
                (self.path / name).unlink(missing_ok=True)
            self.set_aside([name])

    def set_aside_whole(self) -> None:
        self.set_aside(self.ledger.names())
        if records := self._record_paths():
            self.corrections.copy(self.names(), self._earlier.corrections)
            beside = [self.path / RECORDS / name for name in (version1.TABLES, SETTINGS)]
            for path in filter(Path.exists, records + beside):
                _move(path, self._earlier.path / RECORDS / path.name)

    @cached_property
    def _earlier(self) -> Store:
        for number in itertools.count(1):
            with suppress(FileExistsError):  # making it claims it, also against other shards
                (path := self.path / f"earlier-{number}").mkdir()
                break
        log.warning("Earlier results that this run replaces are moved to %s", path)
        return Store(path)

    def _remove_if_empty(self, folder: Path) -> None:
        if not self.is_shared:  # another shard may be about to write into it
            with suppress(OSError):
                folder.rmdir()

    def _record_path(self, name: str) -> Path:
        return self.path / RECORDS / file_name(name)

    def _record_paths(self) -> list[Path]:
        return sorted((self.path / RECORDS).glob("[!.]*.json"))


def _read_record(path: Path) -> Record | None:
    if not (stored := read_json(path)):
        return None
    return AS_JSON.validate_python(stored) if "version" in stored else version1.migrated(stored)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
