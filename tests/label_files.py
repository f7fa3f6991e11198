"""One window in one photo, as each labelling tool would save it."""

import base64
import io
import json
from itertools import groupby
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


def voc(outline, name="a.jpg", width=60):
    size = f"<size><width>{width}</width><height>40</height></size>"
    window = f"<object><name>window</name>{outline}</object>"
    return f"<annotation><filename>{name}</filename>{size}{window}</annotation>"


def label_studio(*results, image="/data/upload/1/0a1b2c3d-a.jpg"):
    """One task, with an annotation for each list of results, and then a cancelled one."""
    size = {"original_width": 60, "original_height": 40}
    annotations = [
        {"updated_at": f"2026-01-0{day}", "result": [size | item for item in result]}
        for day, result in enumerate(results, start=1)
    ]
    cancelled = {"updated_at": "2026-02-01", "was_cancelled": True, "result": []}
    return [{"id": 1, "data": {"image": image}, "annotations": [*annotations, cancelled]}]


def brush(pixels):
    """Label Studio's run-length code, with 8 bits for a value and 16 for each length."""
    values = pixels.repeat(4)
    runs = [(value, len(list(run))) for value, run in groupby(values)]
    bits = f"{len(values):032b}{7:05b}{'1111' * 4}"
    bits += "".join(f"100{length - 1:016b}{value:08b}" for value, length in runs)
    return np.packbits([bit == "1" for bit in bits]).tolist()


def quoted(content):
    """JSON in a cell of a CSV."""
    return '"' + json.dumps(content).replace('"', '""') + '"'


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
