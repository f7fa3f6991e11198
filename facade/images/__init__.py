"""Reading, writing and resizing photos."""

from facade.images.photos import (
    PHOTO_SUFFIXES,
    check_whole,
    eight_bit,
    ends_well,
    open_image,
    read_photo,
    rgb_pixels,
    upright_pixels,
    upright_size,
    write_picture,
)
from facade.images.resizing import Resizing, resize, scaled

__all__ = [
    "PHOTO_SUFFIXES",
    "Resizing",
    "check_whole",
    "eight_bit",
    "ends_well",
    "open_image",
    "read_photo",
    "resize",
    "rgb_pixels",
    "scaled",
    "upright_pixels",
    "upright_size",
    "write_picture",
]
