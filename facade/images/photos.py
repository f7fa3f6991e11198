"""The one reader of photos."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError
from pillow_heif import register_heif_opener
from tifffile import TiffFile

from facade.errors import FacadeError
from facade.files import write_bytes
from facade.images import jpeg, tiff
from facade.structures import Array, Size

PHOTO_SUFFIXES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff"),
    *(".webp", ".heic", ".heif", ".hif", ".avif", ".bmp"),
}
MAX_PIXELS = 250_000_000
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
DECODING_ERRORS = (
    *(OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error),
    *(TypeError, LookupError, ArithmeticError),  # from a TIFF's malformed tags
)

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `open_image` applies our own limit
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # of tags that we never read


@contextmanager
def open_image(path: Path, content: bytes | None = None) -> Iterator[Image.Image]:
    """Open a picture, with every failure to decode it reported against its name."""
    with (
        _decoding(path),
        path.open("rb") if content is None else io.BytesIO(content) as file,
        _scientific_tiff(file) or Image.open(file) as image,
    ):
        _check_pixels(image.width, image.height)
        yield image


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise FacadeError(f"{path}: cannot be read as a picture (its format is unknown)") from error
    except DECODING_ERRORS as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise FacadeError(f"{path}: cannot be read as a picture ({reason})") from error


def _check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"{width} x {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels; "
            "cut it into parts"
        )


def _scientific_tiff(file: BinaryIO) -> Image.Image | None:
    """In 8 bits, with white where there is no picture."""
    if file.read(4) not in tiff.STARTS:
        return None
    page = TiffFile(file, offset=0).pages.first
    if not tiff.is_scientific(page):
        return None
    _check_pixels(max(page.imagewidth, page.tilewidth), max(page.imagelength, page.tilelength))
    colours, gaps = tiff.colours_and_gaps(page)
    colours[gaps] = 0  # or a gap's value would set the range
    pixels = np.atleast_3d(eight_bit(colours))
    pixels[gaps] = 255
    image = Image.fromarray(pixels if pixels.shape[2] == 3 else pixels[..., 0])
    image.getexif()[ExifTags.Base.Orientation] = int(page.tags.valueof("Orientation", 1))
    return image


def upright_size(path: Path, content: bytes | None = None) -> Size:
    """The size that `read_photo` gives, from the header alone."""
    with open_image(path, content) as image:
        # PNG's own getexif decodes the picture, and TIFF's size is upright already.
        turned = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return Size(*image.size) if turned and image.format != "TIFF" else Size(*image.size[::-1])


def read_photo(path: Path, content: bytes | None = None) -> Array:
    with _open_whole(path, content) as image:
        return upright_pixels(image)


@contextmanager
def _open_whole(path: Path, content: bytes | None = None) -> Iterator[Image.Image]:
    """A picture that fails to load if part of it is missing."""
    with open_image(path, content) as image:
        if image.format not in ("JPEG", "MPO"):
            yield image
        else:
            stored = path.read_bytes() if content is None else content
            yield Image.open(io.BytesIO(jpeg.decodable_only_if_whole(stored)))


def write_picture(path: Path, picture: Image.Image, **options: Any) -> None:
    """In the format that the suffix names. Writing to a file itself, Pillow misses a full disk."""
    encoded = io.BytesIO()
    picture.save(encoded, Image.registered_extensions()[path.suffix.lower()], **options)
    write_bytes(path, encoded.getvalue())


def check_whole(path: Path) -> None:
    """Refuse a photo that is cut short, in less time than reading it takes."""
    with _open_whole(path) as image:
        image.draft("L", (1, 1))
        image.load()


def ends_well(path: Path) -> bool:
    """Whether a file ends as a JPEG or PNG should, which few that are cut short do."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 8, 0))
        ending = file.read()
    return ending.endswith(jpeg.END) or ending.startswith(b"IEND")


def upright_pixels(image: Image.Image) -> Array:
    """Pillow's exif_transpose also rewrites the other tags, and fails on any that is malformed."""
    image.load()
    turn = TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return rgb_pixels(image if turn is None else image.transpose(turn))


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
    if values.dtype != np.uint16:
        values = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0).clip(min=0)
    brightest = values.max()
    white = next((top for top in (1, 255, 4095) if brightest <= 1.2 * top), 65535)
    return cv2.convertScaleAbs(values, alpha=255 / white)
