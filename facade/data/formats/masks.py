"""A folder of mask PNGs, with a list of their classes."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from facade.classes import OTHER, connected_masks
from facade.data.formats.folder import LabelFolder
from facade.data.formats.legend import LISTS, Legend, packed, read_legend
from facade.data.formats.reading import reading
from facade.data.formats.shapes import IGNORE, Entry, Shape
from facade.data.formats.sizes import check_resized
from facade.errors import FacadeError
from facade.images import open_image, upright_size
from facade.structures import VOID, Array, Mask, Size

FOLDERS = {"mask", "masks", "labels", "annotations", "classmaps", "segmentationclass"}


def mask_files(folder: LabelFolder) -> list[Path]:
    files = [
        path
        for path in folder.label_files(".png")
        if path.stem.lower().endswith("_mask")
        or FOLDERS & set(map(str.lower, folder.folders_of(path)))
    ]
    # Where there are no other pictures, these are the photos.
    return files if files and set(folder.photos) - set(files) else []


def read_masks(folder: LabelFolder, files: list[Path]) -> Iterator[Entry]:
    lists = [path for path in folder.files if path.name.lower() in LISTS]
    if not lists:
        raise FacadeError(f"{files[0]}: masks need classes.txt, whose line n names pixel value n")
    legends = {path.parent: read_legend(path) for path in lists}
    photos = _photos(folder, files)
    for legend in legends.values():  # with one class, masks are often black and white
        if legend.names.keys() == {0, 1} and not any(_has_ones(path, legend) for path in photos):
            legend.names[VOID] = legend.names[1]
    for path, photo in photos.items():
        legend = next((legends[p] for p in path.parents if p in legends), legends[lists[0].parent])
        with reading(path, "a mask"):
            size, regions = _regions(path, legend)
        shapes = [
            Shape(label, pixels=partial(_region, path, legend, number))
            for number, (label, _) in enumerate(regions)
        ]
        yield Entry(path, photo, shapes, size)


def _photos(folder: LabelFolder, files: list[Path]) -> dict[Path, Path]:
    """Each mask's photo. Their sizes are compared before any mask is decoded."""
    photos, masks = {}, set(files)
    for path in files:
        stem = path.stem[:-5] if path.stem.lower().endswith("_mask") else path.stem
        with folder.skipping_orphan(path):
            photo = folder.photo(
                "/".join([*folder.folders_of(path)[::-1], f"{stem}."]), path, masks
            )
            check_resized(path, upright_size(path), photo, upright_size(photo))
            photos[path] = photo
    return photos


def _values(path: Path, legend: Legend) -> Array:
    with open_image(path) as image:
        by_colour = bool(legend.colours) and image.mode in ("P", "RGB", "RGBA")
        pixels = np.asarray(
            image.convert("RGB") if by_colour or image.mode in ("RGBA", "LA") else image
        )
    if pixels.ndim == 2:
        return pixels.astype(np.int32)
    if not by_colour:
        if np.ptp(pixels, axis=2).any():
            raise ValueError("it is in colour, so needs a labelmap.txt with lines of name:r,g,b")
        return pixels[..., 0].astype(np.int32)
    colours, index = np.unique(packed(pixels), return_inverse=True)
    if unknown := [colour for colour in colours.tolist() if colour not in legend.colours]:
        raise ValueError(f"the colour #{unknown[0]:06x} is not in the list of classes")
    return np.array([legend.colours[colour] for colour in colours.tolist()])[index]


def _has_ones(path: Path, legend: Legend) -> bool:
    with reading(path, "a mask"):
        return 1 in _values(path, legend)


@lru_cache(maxsize=2)  # a photo's shapes are asked for one after another
def _regions(path: Path, legend: Legend) -> tuple[Size, list[tuple[str, Mask]]]:
    values, regions = _values(path, legend), []
    objects = _objects(path, Size(*values.shape))
    for value in np.flatnonzero(np.bincount(values.ravel())).tolist():
        label = ({VOID: IGNORE} | legend.names).get(value)
        if label is None:
            raise ValueError(f"the pixel value {value} is not in the list of classes")
        if label != OTHER:
            regions += [(label, mask) for mask in _separated(values == value, objects)]
    return Size(*values.shape), regions


def _objects(path: Path, size: Size) -> Array | None:
    """CVAT and LabelMe also write a mask with a colour for each object, and black for none."""
    twin = Path(*("SegmentationObject" if p == "SegmentationClass" else p for p in path.parts))
    if twin == path or not twin.is_file():
        return None
    with open_image(twin) as image:
        if image.size != size[::-1]:
            raise ValueError("it has another size than its class mask")
        return packed(np.asarray(image.convert("RGB")))


def _separated(area: Array, objects: Array | None) -> Iterator[Mask]:
    if objects is not None:
        for colour in filter(None, np.unique(objects[area]).tolist()):
            yield Mask.tight(0, 0, area & (objects == colour))
        area = area & (objects == 0)
    yield from connected_masks(area)


def _region(path: Path, legend: Legend, number: int, _size: Size) -> Mask:
    return _regions(path, legend)[1][number][1]
