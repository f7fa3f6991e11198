"""Finding the photo that a sheet's cell means."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from facade.files import plain_name


class PhotoNames:
    """A photo may be named by any tail of its path, with or without its extension."""

    def __init__(self, photos: Iterable[str]) -> None:
        self._spelled = defaultdict(list)
        for photo in photos:
            for tail in _tails(photo):
                for spelling in {tail, tail.removesuffix(PurePosixPath(tail).suffix)}:
                    self._spelled[spelling].append(photo)

    def meant_by(self, cell: str) -> str:
        for typed in (cell, cell.removeprefix("'")):  # our tables guard some names with a quote
            for folders_dropped, tail in enumerate(_tails(typed)):
                photos = self._spelled.get(tail, [])
                exact = [photo for photo in photos if photo == typed]
                whole = [photo for photo in photos if plain_name(photo) == tail]
                # Folders that we do not know are dropped only above a photo's whole name.
                meant = exact or whole or ([] if folders_dropped else photos)
                if len(meant) > 1:
                    raise ValueError(f"{cell} may be {meant[0]} or {meant[1]}")
                if meant:
                    return meant[0]
        raise ValueError(f"{cell!r} is not among the photos")


def _tails(path: str) -> list[str]:
    parts = PurePosixPath(plain_name(path).replace("\\", "/")).parts
    return ["/".join(parts[start:]) for start in range(len(parts))]
