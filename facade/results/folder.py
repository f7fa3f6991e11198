"""The folder of results. Each finished photo leaves a record, from which the tables are made."""

import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from facade.files import write_text

Json = dict[str, Any]

RECORDS = ".records"
FORMAT_VERSION = 1
TABLES = ("predictions.json", "summary.csv", "openings.csv", "buildings.csv")
CONTENTS = (*TABLES, "overlays", "frontal", "labelme", "yolo", "classmaps", "cityjson", RECORDS)


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _read(path: Path) -> Json | None:
    """None for a file that is missing, or that a power cut left empty."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return None


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    def holds(self, file: Path) -> bool:
        """Whether a file is a result, of this folder or of any other that we wrote."""
        return any(
            folder.name in CONTENTS and (folder.parent / RECORDS).is_dir()
            for folder in file.parents
        )

    def record_file(self, name: str) -> str:
        return f"{RECORDS}/{hashlib.sha256(name.encode()).hexdigest()[:32]}.json"

    def record(self, name: str) -> Json | None:
        return _read(self.path / self.record_file(name))

    def add(self, record: Json) -> None:
        write_text(self.path / self.record_file(record["image"]), json.dumps(record))

    def names(self) -> list[str]:
        records = map(_read, self.path.glob(f"{RECORDS}/[!.]*.json"))
        return sorted(record["image"] for record in records if record)

    def records(self, names: list[str]) -> Iterator[Json]:
        return filter(None, map(self.record, names))

    def was_made_with(self, settings: Json) -> bool:
        return _read(self.path / RECORDS / "settings") == settings | {"version": FORMAT_VERSION}

    def begin(self, settings: Json) -> None:
        write_text(
            self.path / RECORDS / "settings", json.dumps(settings | {"version": FORMAT_VERSION})
        )

    def note_tables(self) -> None:
        digests = {name: digest(self.path / name) for name in TABLES}
        write_text(self.path / RECORDS / "tables", json.dumps(digests))

    def edited_tables(self) -> list[str]:
        written = _read(self.path / RECORDS / "tables") or {}
        return [name for name in TABLES if digest(self.path / name) != written.get(name)]

    def set_aside(self, names: Iterable[str]) -> Path | None:
        """Move files and folders into a new subfolder, if there are any."""
        present = [name for name in dict.fromkeys(names) if (self.path / name).exists()]
        if not present:
            return None
        earlier = next(
            p for n in itertools.count(1) if not (p := self.path / f"earlier-{n}").exists()
        )
        for name in present:
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).rename(earlier / name)
        (earlier / RECORDS).mkdir(exist_ok=True)  # marks its pictures as results, not photos
        return earlier
