"""A folder of mask PNGs, with a list of their classes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from facade.classes import OTHER, connected_masks
from facade.data.formats.folder import LabelFolder, reading
from facade.data.formats.shapes import IGNORE, Entry, Shape, class_name
from facade.errors import FacadeError
from facade.images import open_image
from facade.structures import VOID, Array, Mask, Size

LISTS = ("classes.txt", "class_names.txt", "labels.txt", "labelmap.txt", "_classes.csv")
FOLDERS = {"mask", "masks", "labels", "annotations", "classmaps", "segmentationclass"}
PACKED = np.array([65536, 256, 1])


@dataclass(frozen=True, eq=False)
class _Legend:
    names: dict[int, str]  # by pixel value
    colours: dict[int, int]  # pixel value by 0xRRGGBB, where the list gives colours


def mask_files(folder: LabelFolder) -> list[Path]:
    return [
        path
        for path in folder.ending(".png")
        if path.stem.lower().endswith("_mask")
        or FOLDERS & set(map(str.lower, folder.folders_of(path)))
    ]


def read_masks(folder: LabelFolder) -> Iterator[Entry]:
    files = mask_files(folder)
    lists = [path for path in folder.files if path.name.lower() in LISTS]
    if not lists:
        raise FacadeError(f"{files[0]}: masks need classes.txt, whose line n names pixel value n")
    legends = {path.parent: _legend(path) for path in lists}
    for legend in legends.values():  # with one class, masks are often black and white
        if legend.names.keys() == {0, 1} and not any(_has_ones(path, legend) for path in files):
            legend.names[VOID] = legend.names[1]
    masks = set(files)
    for path in files:
        stem = path.stem[:-5] if path.stem.lower().endswith("_mask") else path.stem
        photo = folder.find_photo(
            "/".join([*folder.folders_of(path)[::-1], f"{stem}."]), path, masks
        )
        if not photo:
            raise FacadeError(f"{path}: its photo is not in {folder.root}")
        legend = next((legends[p] for p in path.parents if p in legends), legends[lists[0].parent])
        with reading(path, "a mask"):
            size, regions = _regions(path, legend)
        shapes = [
            Shape(label, pixels=partial(_region, path, legend, n))
            for n, (label, _) in enumerate(regions)
        ]
        yield Entry(path, photo, shapes, size)


def _legend(path: Path) -> _Legend:
    with reading(path, "a list of classes"):
        lines = [line.strip() for line in path.read_text("utf-8-sig").strip().splitlines()]
        lines = [line for line in lines if not line.startswith("#")]
        if not lines:
            raise ValueError("it is empty")
        if path.suffix.lower() == ".csv":
            return _Legend(dict(_numbered(line) for line in lines[1:] if line.strip(",;")), {})
        if any(":" in line for line in lines):  # in a plain list, a blank line would shift values
            lines = list(filter(None, lines))
        rows = [line.split(":") for line in lines if line != "__ignore__"]  # LabelMe's -1
        names, colours = [class_name(row[0]) for row in rows], _colours(rows)
        if not colours and OTHER not in names and names[0] not in ("facade", "unlabeled", "void"):
            raise ValueError(
                f"line 1 makes pixel value 0 {names[0]}; if 0 is the background, add that line"
            )
        return _Legend(
            dict(enumerate(IGNORE if n in ("unlabeled", "void") else n for n in names)), colours
        )


def _numbered(line: str) -> tuple[int, str]:
    """A row of Roboflow's table, which a spreadsheet may have saved with its own separator."""
    if row := re.fullmatch(r'"?(\d+)"? *[,;\t] *("[^"]*"|[^,;\t]+).*', line):
        return int(row[1]), class_name(row[2].strip('"'))
    raise ValueError(f"the line {line!r} is not a pixel value and then a name")


def _colours(rows: list[list[str]]) -> dict[int, int]:
    """From CVAT's lines of name:r,g,b:parts:actions, where the colour may be empty."""
    colours: dict[int, int] = {}
    for value, (name, *fields) in enumerate(rows):
        if fields and fields[0].strip():
            if not re.fullmatch(r"( *\d+ *,){2} *\d+ *", fields[0]):
                raise ValueError(f"the colour of {name} is {fields[0]!r}, not r,g,b")
            red, green, blue = map(int, fields[0].split(","))
            first = colours.setdefault(red << 16 | green << 8 | blue, value)
            if first != value:
                raise ValueError(f"{rows[first][0]} and {name} have the same colour")
    return colours


def _values(path: Path, legend: _Legend) -> Array:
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
    colours, index = np.unique(pixels @ PACKED, return_inverse=True)
    if unknown := [colour for colour in colours.tolist() if colour not in legend.colours]:
        raise ValueError(f"the colour #{unknown[0]:06x} is not in the list of classes")
    return np.array([legend.colours[colour] for colour in colours.tolist()])[index]


def _has_ones(path: Path, legend: _Legend) -> bool:
    with reading(path, "a mask"):
        return 1 in _values(path, legend)


@lru_cache(maxsize=2)  # a photo's shapes are asked for one after another
def _regions(path: Path, legend: _Legend) -> tuple[Size, list[tuple[str, Mask]]]:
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
        objects: Array = np.asarray(image.convert("RGB")) @ PACKED
    if objects.shape != size:
        raise ValueError(f"{twin} has another size")
    return objects


def _separated(area: Array, objects: Array | None) -> Iterator[Mask]:
    if objects is not None:
        for colour in filter(None, np.unique(objects[area]).tolist()):
            yield Mask.tight(0, 0, area & (objects == colour))
        area = area & (objects == 0)
    yield from connected_masks(area)


def _region(path: Path, legend: _Legend, number: int, _size: Size) -> Mask:
    return _regions(path, legend)[1][number][1]
