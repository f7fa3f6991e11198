"""A folder of labels, and finding the photo that a label file means."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError

from yaml import YAMLError

from facade.data.formats.shapes import Notes, split_named
from facade.errors import FacadeError
from facade.files import find_files, plain_name
from facade.images import PHOTO_SUFFIXES

# Pictures that CVAT and LabelMe write beside class masks, under the photos' names.
NOT_PHOTOS = {
    "SegmentationObject",
    "SegmentationObjectVisualization",
    "SegmentationClassVisualization",
}
# Label Studio puts a hash before a file's name on upload, and another on export.
# A date looks the same, but tells photos apart.
PREFIX = re.compile(r"^(?!(19|20)\d{6}-)[0-9a-f]{8}(__|-)")


class LabelFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.files = root, find_files(root, [""])
        self.notes: Notes = Counter()
        self.photos = [
            path for path in self.ending(*PHOTO_SUFFIXES) if NOT_PHOTOS.isdisjoint(path.parts)
        ]
        self._named = defaultdict(list)
        for photo in self.photos:
            self._named[plain_name(photo.name)].append(photo)
            self._named[plain_name(photo.stem) + "."].append(photo)

    def ending(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]

    def folders_of(self, path: Path) -> Sequence[str]:
        """Below the root, the nearest first."""
        return path.parts[len(self.root.parts) : -1][::-1]

    def find_photo(
        self, written: str, source: Path, other_than: Container[Path] = ()
    ) -> Path | None:
        """Of the photos with that name, the one whose folders agree best, then the nearest.

        A name that ends in a dot may have any extension.
        """
        parts = [plain_name(part) for part in written.replace("\\", "/").split("/")]
        name = parts.pop()
        found = self._named.get(name) or self._renamed(name)
        found = [photo for photo in found if photo not in other_than]
        if len(found) < 2:
            return found[0] if found else None
        split = split_named(source.stem, *self.folders_of(source))

        def fit(photo: Path) -> tuple[int, ...]:
            folders = [plain_name(folder) for folder in self.folders_of(photo)]
            return (
                photo == Path(os.path.normpath(source.parent / written.replace("\\", "/"))),
                _shared(photo.parts, source.parts),
                _shared(folders, parts[::-1]),
                split_named(*folders) == split,
            )

        second, best = sorted(found, key=fit)[-2:]
        if fit(second) == fit(best):
            raise FacadeError(f"{source}: its photo may be {second} or {best}")
        return best

    def _renamed(self, name: str) -> list[Path]:
        """Label Studio writes addresses, and its export may come without its renamed copies."""
        name = plain_name(PureWindowsPath(unquote(name)).name)
        while name not in self._named and PREFIX.match(name):
            name = PREFIX.sub("", name)
        return self._named.get(name, [])

    def photo(self, written: str, source: Path) -> Path:
        if found := self.find_photo(written, source):
            return found
        raise FacadeError(f"{source}: the photo {written} is not in {self.root}")


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Whatever goes wrong inside is reported against the file."""
    try:
        yield
    except KeyError as error:
        raise FacadeError(f"{path}: cannot be read as {kind}: it lacks {error}") from error
    except (TypeError, ValueError, AttributeError, IndexError, ParseError, YAMLError) as error:
        raise FacadeError(f"{path}: cannot be read as {kind}: {error}") from error
