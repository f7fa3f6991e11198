"""Which files in a results folder are ours. A file's name never decides that."""

from functools import cached_property
from pathlib import Path

from facade.files import digest, read_json, write_json
from facade.results import version1
from facade.results.hidden_files import RECORDS, SETTINGS, file_name


class Ledger:
    """An entry for each file that we wrote, so that commands which share a folder never collide.

    Files are named by their path in the folder.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries = folder / RECORDS / "written"

    def __contains__(self, name: str) -> bool:
        return self._entry(name).exists() or name in self._from_version_1

    def names(self) -> list[str]:
        entries = map(read_json, self.entries.glob("[!.]*.json"))
        return sorted({entry["name"] for entry in entries if entry} | self._from_version_1)

    def is_edited(self, name: str) -> bool:
        return digest(self.folder / name) not in ["", *self._digests(name)]

    def obstacle(self, name: str) -> Path | None:
        """A file of the user's that stands where ours would, or where its folder would."""
        path = self.folder / name
        if path.exists(follow_symlinks=False):
            return None if name in self and not path.is_dir() else path
        return next((folder for folder in path.parents if folder.is_file()), None)

    def enter(self, name: str, content: Path) -> None:
        """Before `content` takes the file's place. After a kill, either version may be there."""
        digests = [digest(content), digest(self.folder / name)]
        write_json(self._entry(name), {"name": name, "digests": digests})

    def forget(self, name: str) -> None:
        self._entry(name).unlink(missing_ok=True)
        self._from_version_1.discard(name)

    def _entry(self, name: str) -> Path:
        return self.entries / file_name(name)

    def _digests(self, name: str) -> list[str]:
        return read_json(self._entry(name)).get("digests", [])

    @cached_property
    def _from_version_1(self) -> set[str]:
        records = self.folder / RECORDS
        settings = read_json(records / SETTINGS)
        if settings.get("version", 1) != 1:  # what version 1 set aside may have no settings
            return set()
        stored = map(read_json, records.glob("[!.]*.json"))
        of_photos = {name for record in stored for name in record.get("files", ())}
        return of_photos.union(
            version1.folder_files(settings, read_json(records / version1.TABLES))
        )
