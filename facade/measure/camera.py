"""What is known of the camera that took a photo."""

import math
from dataclasses import dataclass

from facade.structures import Size


@dataclass(frozen=True)
class Camera:
    """Lengths are in the upright photo's pixels. None is what the photo does not say."""

    size: Size
    principal_point: tuple[float, float]
    focal_length: float | None = None
    position: tuple[float, float] | None = None  # latitude and longitude, in degrees
    heading: float | None = None  # where it looks, in degrees clockwise from true north
    is_panorama: bool = False  # equirectangular: the focal length is then the pixels in a radian

    @classmethod
    def centred(cls, size: Size, focal_length: float | None = None) -> Camera:
        return cls(size, (size.width / 2, size.height / 2), focal_length)

    @classmethod
    def all_round(cls, size: Size) -> Camera:
        return cls(size, (size.width / 2, size.height / 2), size.width / math.tau, is_panorama=True)
