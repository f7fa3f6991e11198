"""What a photo's EXIF tags say of its camera."""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from facade.images import open_image
from facade.measure.camera import Camera
from facade.structures import Size

FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
MILLIMETRES_IN = {2: 25.4, 3: 10, 4: 1}  # each FocalPlaneResolutionUnit
LENSES = 0.2, 50  # the shortest and longest that are believed, in diagonals
UNDOING_TURNS = {6: 1, 3: 2, 8: 3}  # anticlockwise quarter turns, for each orientation


@dataclass(frozen=True)
class Tags:
    focal_length: float | None = None  # in diagonals of the photo
    quarter_turns: int = 0  # anticlockwise, from the upright photo back to its stored pixels

    def camera(self, size: Size) -> Camera:
        return Camera.centred(size, self.focal_length and self.focal_length * math.hypot(*size))


def read_tags(path: Path) -> Tags:
    with open_image(path) as image:
        return tags_of(image)


def tags_of(image: Image.Image) -> Tags:
    exif = Image.Image.getexif(image)  # PNG's own getexif decodes the picture
    focal_length = None
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):  # missing or malformed
        focal_length = _focal_length(dict(exif) | exif.get_ifd(IFD.Exif), image.size)
    return Tags(focal_length, UNDOING_TURNS.get(exif.get(Base.Orientation, 1), 0))


def _focal_length(tags: dict[int, Any], size: tuple[int, int]) -> float | None:
    taken = tags.get(Base.ExifImageWidth) or size[0], tags.get(Base.ExifImageHeight) or size[1]
    if not math.isclose(max(taken) / min(taken), max(size) / min(size), rel_tol=0.02):
        return None  # it has been cropped since
    if equivalent := tags.get(Base.FocalLengthIn35mmFilm):
        diagonals = float(equivalent) / FULL_FRAME_DIAGONAL_MM
    else:
        unit = MILLIMETRES_IN[tags.get(Base.FocalPlaneResolutionUnit, 2)]
        pixels = float(tags[Base.FocalLength]) * float(tags[Base.FocalPlaneXResolution]) / unit
        diagonals = pixels / math.hypot(tags[Base.ExifImageWidth], tags[Base.ExifImageHeight])
    return diagonals if LENSES[0] <= diagonals <= LENSES[1] else None
