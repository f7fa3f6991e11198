"""The one reader of photos, and the rule that sets a photo's size for a network."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from facade.errors import FacadeError
from facade.structures import Array, Size

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic", ".heif", ".bmp"}
MAX_PIXELS = 250_000_000

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `open_image` applies our own limit


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    """Open a picture, with every failure to decode it reported against its name."""
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise FacadeError(
                    f"{path}: {image.width} x {image.height} pixels is over the limit of "
                    f"{MAX_PIXELS // 10**6} megapixels; cut it into parts"
                )
            yield image
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FacadeError(f"{path}: cannot be read as a picture ({reason})") from error


def read_photo(path: Path) -> Array:
    with open_image(path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return rgb_pixels(image)


def rgb_pixels(image: Image.Image) -> Array:
    """(H, W, 3) uint8 from any of Pillow's modes, with transparency over white."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys instead of scaling them
        image = Image.fromarray(eight_bit(np.asarray(image)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def eight_bit(values: Array) -> Array:
    """Deeper values, scaled from the least of the usual ranges that holds them."""
    if values.dtype == np.uint8:
        return values
    white = next((top for top in (1, 255, 4095) if values.max() <= top), 65535)
    return cv2.convertScaleAbs(values.astype(np.float32), alpha=255 / white)


def resize(image: Array, size: Size) -> Array:
    """Resize without aliasing: exact halvings, which are quick, then one bilinear step."""
    while image.shape[0] >= 2 * size.height and image.shape[1] >= 2 * size.width:
        half = (image.shape[1] // 2, image.shape[0] // 2)
        image = cv2.resize(image, half, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size[::-1], interpolation=cv2.INTER_LINEAR)


def scaled(size: Size, scale: float) -> Size:
    return Size(max(round(size.height * scale), 1), max(round(size.width * scale), 1))


@dataclass(frozen=True)
class Resizing:
    """Scale a photo until its short side, or the geometric mean of its sides, is `side`."""

    side: int
    measure: str  # "short" or "mean"
    longest: int | None = None

    def __post_init__(self) -> None:
        if self.measure not in ("short", "mean") or not 32 <= self.side <= 8192:
            raise FacadeError(f"{self}: measure is short or mean, and side is 32 to 8192")

    def scale(self, size: Size, zoom: float = 1.0) -> float:
        length = min(size) if self.measure == "short" else math.sqrt(size.height * size.width)
        return min(zoom * self.side / length, (self.longest or math.inf) / max(size))
