"""The overlay that goes into a report: objects, the main facade, a caption and a key."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facade.images import resize, scaled
from facade.structures import Array, Instances, Size
from facade.viz.overlay import colour_of, draw, outline

FEWEST_PIXELS, MOST_PIXELS = 150_000, 16_000_000


def report_picture(photo: Array, instances: Instances, facade: Array | None, caption: str) -> Array:
    size = Size(*photo.shape[:2])
    pixels = size.height * size.width
    view = scaled(size, float(np.clip(pixels, FEWEST_PIXELS, MOST_PIXELS) / pixels) ** 0.5)
    scaling = np.divide(view, size)[::-1]
    if view != size:
        photo, instances = resize(photo, view), instances.warped(np.diag([*scaling, 1]), view)
    picture = draw(photo, instances)
    key = {str(name): colour_of(name) for name in np.unique(instances.labels)}
    if facade is not None:
        smooth = cv2.approxPolyDP((facade * scaling).astype(np.float32), min(view) / 200, True)
        outline(picture, [smooth[:, 0]], colour_of("facade"), weight=2)
        key["main facade"] = colour_of("facade")
    return np.vstack([picture, _footer(view, caption, key)])


def _footer(view: Size, caption: str, key: dict[str, tuple[int, ...]]) -> Array:
    em = max(min(view.width // 36, view.height // 20), 4)
    font = ImageFont.load_default(em)
    footer = Image.new("RGB", (view.width, round(3.8 * em)), "white")
    pen = ImageDraw.Draw(footer)
    pen.text((0.6 * em, 0.5 * em), caption, "black", font)
    x = 0.6 * em
    for name, colour in key.items():
        pen.rectangle((x, 2.25 * em, x + 0.8 * em, 3.05 * em), colour)
        pen.text((x + 1.1 * em, 2 * em), name, "dimgray", font)
        x += 2 * em + font.getlength(name)
    return np.asarray(footer)
