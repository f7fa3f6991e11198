"""The label files that a user named, and finding the photo that one of them means."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from facade.data.formats.shapes import Notes, split_named
from facade.errors import FacadeError
from facade.files import find_files, plain_name
from facade.images import PHOTO_SUFFIXES

# Pictures of labels: ours, and those that CVAT and LabelMe write under the photos' names.
NOT_PHOTOS = {
    "contact_sheet.jpg",
    "SegmentationObject",
    "SegmentationObjectVisualization",
    "SegmentationClassVisualization",
}
# Label Studio puts a hash before a file's name on upload, and another on export.
# A date looks the same, but tells photos apart.
PREFIX = re.compile(r"^(?!(19|20)\d{6}-)[0-9a-f]{8}(__|-)")
ABOVE = (".", "..", "../..", "../../..")  # where the path that a label file gives may start
NEXT_DOOR = ("../images", "../JPEGImages", "../photos")


class MissingPhoto(FacadeError):
    pass


class LabelFolder:
    """A folder, or one label file and the folder that it lies in."""

    def __init__(self, named: Path, label_files: str = "*") -> None:
        self.only = named if named.is_file() else None
        self.root = named.parent if self.only else named
        self.pattern = label_files
        self.notes: Notes = Counter()
        self.orphans: list[tuple[Path, MissingPhoto]] = []

    @cached_property
    def files(self) -> list[Path]:
        return find_files(self.root, [""])

    @cached_property
    def photos(self) -> list[Path]:
        return [path for path in self.ending(*PHOTO_SUFFIXES) if NOT_PHOTOS.isdisjoint(path.parts)]

    def ending(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]

    def label_files(self, *suffixes: str) -> list[Path]:
        """The files that may hold the labels that were asked for."""
        if self.only:
            return [self.only] if self.only.suffix.lower() in suffixes else []
        return [path for path in self.ending(*suffixes) if path.match(self.pattern)]

    def folders_of(self, path: Path) -> Sequence[str]:
        """Below the root, the nearest first."""
        depth = len(self.root.parts)
        is_inside = path.parts[:depth] == self.root.parts and path.anchor == self.root.anchor
        return path.parts[depth:-1][::-1] if is_inside else [path.parent.name]

    @contextmanager
    def skipping_orphan(self, source: Path) -> Iterator[None]:
        """For a file of one photo's labels, which often outlives its photo."""
        try:
            yield
        except MissingPhoto as error:
            self.orphans.append((source, error))

    def photo(self, written: str, source: Path, other_than: Container[Path] = ()) -> Path:
        """A folder's own photos come first, as it may be a copy of the one that a path names."""
        if Path(written).suffix.lower() not in PHOTO_SUFFIXES:
            written = f"{written.removesuffix('.')}."
        if self.only and (found := _at_its_path(written, source)):
            return found
        if found := self.find_photo(written, source, other_than) or _at_its_path(written, source):
            return found
        raise MissingPhoto(f"{source}: the photo {written.rstrip('.')} is not in {self.root}")

    def photo_or_namesake(self, written: str, source: Path) -> Path:
        """The name inside a file goes stale when the file and its photo are renamed."""
        try:
            return self.photo(written, source)
        except MissingPhoto:
            if found := self.find_photo(f"{source.stem}.", source):
                return found
            raise

    def has_photo_called(self, stem: str) -> bool:
        return bool(self._named(f"{stem}."))

    def find_photo(
        self, written: str, source: Path, other_than: Container[Path] = ()
    ) -> Path | None:
        """Of the photos with that name, the one whose folders agree best, then the nearest.

        A name that ends in a dot may have any extension.
        """
        written = written.replace("\\", "/")
        *parts, name = plain_name(written).split("/")
        found = [photo for photo in self._named(name) if photo not in other_than]
        if len(found) < 2:
            return found[0] if found else None
        split = split_named(source.stem, *self.folders_of(source))

        def fit(photo: Path) -> tuple[int, ...]:
            folders = [plain_name(folder) for folder in self.folders_of(photo)]
            return (
                photo == Path(os.path.normpath(source.parent / written)),
                _shared(photo.parts, source.parts),
                _shared(folders, parts[::-1]),
                split_named(*folders) == split,
            )

        second, best = sorted(found, key=fit)[-2:]
        if fit(second) == fit(best):
            raise FacadeError(f"{source}: its photo may be {second} or {best}")
        return best

    def _named(self, name: str) -> list[Path]:
        """Label Studio writes addresses, and its export may come without its renamed copies."""
        if found := self._by_name.get(plain_name(name)):
            return found
        name = plain_name(PureWindowsPath(unquote(name)).name)
        while name not in self._by_name and PREFIX.match(name):
            name = PREFIX.sub("", name)
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        typed, uploaded = defaultdict(list), defaultdict(list)
        for photo in self.photos:
            for name in (plain_name(photo.name), f"{plain_name(photo.stem)}."):
                typed[name].append(photo)
                uploaded[re.sub(r"[^-\w.]", "", name.replace(" ", "_"))].append(photo)
        return uploaded | typed


def _at_its_path(written: str, source: Path) -> Path | None:
    relative = Path(written.replace("\\", "/"))
    if relative.anchor:  # another machine's
        return None
    starts = ABOVE if relative.parent.name else (*ABOVE[:2], *NEXT_DOOR)
    places = (Path(os.path.normpath(source.parent / start / relative)) for start in starts)
    return next(filter(os.path.isfile, places), None)


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))
