"""Picture files."""

from pathlib import Path

from PIL import Image

from facade.classes import OTHER
from facade.files import replacing
from facade.structures import ClassMap
from facade.viz.overlay import colour_of

JPEG_MAX_SIDE = 65_500


def write_picture(path: Path, picture: Image.Image) -> None:
    if path.suffix == ".jpg":
        picture.thumbnail((JPEG_MAX_SIDE, JPEG_MAX_SIDE))
    with replacing(path) as partial:
        picture.save(partial, quality=92)


def write_class_map(path: Path, class_map: ClassMap) -> None:
    """An indexed PNG: a pixel's value is its class's number, and its colour is the overlay's."""
    picture = Image.fromarray(class_map.ids)
    colours = [(0, 0, 0) if name == OTHER else colour_of(name) for name in class_map.names]
    picture.putpalette([value for colour in colours for value in colour])
    with replacing(path) as partial:
        picture.save(partial, "png")
