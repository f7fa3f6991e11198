"""One window in one photo, as each labelling tool would save it."""

import base64
import io
import json
from pathlib import Path

import numpy as np
from helpers import save_image
from PIL import Image

from facade.structures import Mask, Size

SIZE = Size(40, 60)
PHOTO = np.full((*SIZE, 3), 128, np.uint8)
BOX, CORNERS = [6, 10, 30, 20], [[6, 10], [30, 10], [30, 20], [6, 20]]
RLE = Mask.from_box(BOX, SIZE).rle(SIZE)


def as_base64(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def coco(name="a.jpg", **shape):
    return {
        "images": [{"id": 0, "file_name": name, "height": 40, "width": 60}],
        "categories": [
            {"id": 0, "name": "window"},
            {"id": 7, "name": "Window "},
            {"id": 9, "name": "unused"},
        ],
        "annotations": [
            {"id": 0, "image_id": 0, "category_id": 7} | (shape or {"bbox": [6, 10, 24, 10]})
        ],
    }


def labelme(kind, points, **more):
    shape = {
        "label": "Window",
        "shape_type": kind,
        "points": points,
        "mask": more.pop("mask", None),
    }
    return {
        "shapes": [shape],
        "imagePath": "..\\photos\\a.jpg",
        "imageHeight": 40,
        "imageWidth": 60,
    } | more


def via(shape, attributes=None, version=2):
    region = {"shape_attributes": shape, "region_attributes": attributes or {"kind": "window"}}
    return {
        "a.jpg123": {"filename": "a.jpg", "regions": [region] if version == 2 else {"0": region}}
    }


def cvat(*shapes):
    inside = "".join(f'<{shape} label="window"/>' for shape in shapes)
    image = f'<image name="a.jpg" width="60" height="40">{inside}</image>'
    return f"<annotations>{image}</annotations>"


def mask(value, background=0):
    pixels = np.array([[background] * 60] * 40, np.uint8)
    pixels[10:20, 6:30] = value
    return pixels


def write(files, windows=False):
    root = Path("set")
    save_image(root / "images/a.jpg", PHOTO)
    for name, content in (files | {".DS_Store": "x", "labels.cache": "x"}).items():
        if isinstance(content, np.ndarray):
            save_image(root / name, content)
            continue
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(
            text, "utf-8-sig" if windows else "utf-8", newline="\r\n" if windows else "\n"
        )
    return root
