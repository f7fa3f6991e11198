"""Where a photo was taken, and which way its camera looked."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

from PIL.ExifTags import GPS
from pygeomag import GeoMag

from facade.measure.site.frame import Position

MODELLED_YEARS = 2010, 2029  # by the World Magnetic Models; the field drifts by about 0.1° a year


@dataclass(frozen=True)
class Compass:
    degrees: float
    magnetic_in: int | None = None  # the year, for a reading from magnetic north

    def true_heading(self, position: Position | None) -> float | None:
        if self.magnetic_in is None:
            return self.degrees % 360
        if position is None:
            return None
        year = min(max(self.magnetic_in, MODELLED_YEARS[0]), MODELLED_YEARS[1])
        declination = _magnetic_model(year).calculate(*position, alt=0, time=year + 0.5).d
        return float(self.degrees + declination) % 360


@cache
def _magnetic_model(year: int) -> GeoMag:
    return GeoMag(base_year=year)


def position_in(gps: dict[int, Any]) -> Position | None:
    """A camera with no fix writes zeros, or calls its reading void."""
    latitude = _degrees(gps[GPS.GPSLatitude]) * (-1 if _is(gps, GPS.GPSLatitudeRef, "S") else 1)
    longitude = _degrees(gps[GPS.GPSLongitude]) * (-1 if _is(gps, GPS.GPSLongitudeRef, "W") else 1)
    is_on_earth = abs(latitude) < 90 and abs(longitude) <= 180
    has_fix = (latitude or longitude) and not _is(gps, GPS.GPSStatus, "V")
    return (latitude, longitude) if is_on_earth and has_fix else None


def compass_in(gps: dict[int, Any], taken: object) -> Compass | None:
    """`taken` is EXIF's date, which starts with the year."""
    degrees = float(gps[GPS.GPSImgDirection])
    year = int(str(taken)[:4]) if str(taken)[:4].isdecimal() else MODELLED_YEARS[1]
    is_magnetic = _is(gps, GPS.GPSImgDirectionRef, "M")
    return Compass(degrees, year if is_magnetic else None) if math.isfinite(degrees) else None


def _degrees(sexagesimal: Any) -> float:
    return sum(float(part) / 60**place for place, part in enumerate(sexagesimal))


def _is(gps: dict[int, Any], tag: int, letter: str) -> bool:
    value = gps.get(tag, "")
    return (value.decode() if isinstance(value, bytes) else str(value)).upper().startswith(letter)
