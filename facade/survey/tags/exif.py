"""What a photo's EXIF tags say of its camera."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from facade.images import open_image
from facade.measure.camera import Camera
from facade.measure.given import Given
from facade.measure.panorama.recognition import is_equirectangular
from facade.measure.site.frame import Position
from facade.structures import Array, Size
from facade.survey.tags.gpano import GPano
from facade.survey.tags.gps import Compass, compass_in, position_in

FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
MILLIMETRES_IN = {2: 25.4, 3: 10, 4: 1}  # each FocalPlaneResolutionUnit
LENSES = 0.2, 50  # the shortest and longest that are believed, in diagonals
UNDOING_TURNS = {6: 1, 3: 2, 8: 3}  # anticlockwise quarter turns, for each orientation


@dataclass(frozen=True)
class Tags:
    focal_length: float | None = None  # in diagonals of the photo
    quarter_turns: int = 0  # anticlockwise, from the upright photo back to its stored pixels
    position: Position | None = None
    compass: Compass | None = None
    gpano: GPano = field(default_factory=lambda: GPano({}))

    def overruled_by(self, given: Given) -> Tags:
        compass = self.compass if given.heading is None else Compass(given.heading)
        return replace(self, position=given.position or self.position, compass=compass)

    def camera(self, photo: Array) -> Camera:
        size = Size(*photo.shape[:2])
        camera = self.gpano.camera(size)
        if camera is None and is_equirectangular(photo):
            camera = Camera.all_round(size)
        focal_length = self.focal_length and self.focal_length * math.hypot(*size)
        return self.located(camera or Camera.centred(size, focal_length))

    def located(self, camera: Camera) -> Camera:
        heading = self.compass.true_heading(self.position) if self.compass else None
        return replace(camera, position=self.position, heading=heading)


def read_tags(path: Path) -> Tags:
    if not path.is_file():  # it lies inside its label file
        return Tags()
    with open_image(path) as image:
        return tags_of(image)


def tags_of(image: Image.Image) -> Tags:
    exif = Image.Image.getexif(image)  # PNG's own getexif decodes the picture
    gpano = GPano.of(image.info.get("xmp") or b"")
    tags = _readable(lambda: dict(exif) | exif.get_ifd(IFD.Exif)) or {}
    gps = _readable(lambda: exif.get_ifd(IFD.GPSInfo)) or {}
    compass = _readable(lambda: compass_in(gps, tags.get(Base.DateTimeOriginal)))
    return Tags(
        _readable(lambda: _focal_length(tags, image.size)),
        UNDOING_TURNS.get(exif.get(Base.Orientation, 1), 0),
        _readable(lambda: position_in(gps)),
        compass if gpano.heading is None else Compass(gpano.heading),
        gpano,
    )


def _readable[T](read: Callable[[], T]) -> T | None:
    """None for a tag that is missing or malformed."""
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        return read()
    return None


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
