"""The folder of results. Each finished photo leaves a record, from which the tables are made."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facade.files import write_text

Json = dict[str, Any]

RECORDS = ".records"
FORMAT_VERSION = 1
CONTENTS = (
    *("predictions.json", "summary.csv", "openings.csv", "buildings.csv"),
    *("overlays", "frontal", "labelme", "yolo", "classmaps", "cityjson", RECORDS),
)


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    def holds(self, file: Path) -> bool:
        """Whether a file is a result, of this folder or of any other that we wrote."""
        return any(
            folder.name in CONTENTS and (folder.parent / RECORDS).is_dir()
            for folder in file.parents
        )

    def _record_path(self, name: str) -> Path:
        return self.path / RECORDS / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json"

    def record(self, name: str) -> Json | None:
        path = self._record_path(name)
        return json.loads(path.read_bytes()) if path.exists() else None

    def add(self, record: Json) -> None:
        write_text(self._record_path(record["image"]), json.dumps(record))

    def names(self) -> list[str]:
        return sorted(
            json.loads(p.read_bytes())["image"] for p in self.path.glob(f"{RECORDS}/[!.]*.json")
        )

    def records(self, names: list[str]) -> Iterator[Json]:
        return filter(None, map(self.record, names))

    def was_made_with(self, settings: Json) -> bool:
        """True of an empty folder too."""
        path = self.path / RECORDS / "settings"
        if path.exists():
            return json.loads(path.read_bytes()) == settings | {"format_version": FORMAT_VERSION}
        return not self.contents()

    def begin(self, settings: Json) -> None:
        write_text(
            self.path / RECORDS / "settings",
            json.dumps(settings | {"format_version": FORMAT_VERSION}),
        )

    def contents(self) -> list[Path]:
        return [self.path / name for name in CONTENTS if (self.path / name).exists()]

    def set_aside(self) -> Path:
        """Move the results that are there into a new subfolder."""
        earlier = next(
            p for n in itertools.count(1) if not (p := self.path / f"earlier-{n}").exists()
        )
        (earlier / RECORDS).mkdir(parents=True)
        for path in self.contents():
            if path.name == RECORDS:
                (earlier / RECORDS).rmdir()
            path.rename(earlier / path.name)
        return earlier
