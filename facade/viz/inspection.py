"""Pictures for looking into a data set or a model."""

from collections.abc import Iterable

import cv2
import numpy as np
from PIL import Image, ImageOps

from facade.structures import Array, box_corners
from facade.viz.overlay import outline

CHOSEN = (0, 255, 80)


def contact_sheet(pictures: Iterable[Array], columns: int = 4, side: int = 300) -> Image.Image:
    tiles = [
        ImageOps.pad(Image.fromarray(p), (side - 4, side - 4), color="white") for p in pictures
    ]
    sheet = Image.new("RGB", (columns * side, -(-len(tiles) // columns) * side), "white")
    for number, tile in enumerate(tiles):
        row, column = divmod(number, columns)
        sheet.paste(tile, (column * side, row * side))
    return sheet


def heat_map(photo: Array, values: Array) -> Array:
    """A map that spans the photo, from its lowest value in black to its highest in yellow."""
    levels = cv2.resize((values - values.min()) / (np.ptp(values) or 1), photo.shape[1::-1])
    colours = cv2.applyColorMap((255 * levels).astype(np.uint8), cv2.COLORMAP_INFERNO)
    return cv2.addWeighted(photo, 0.4, cv2.cvtColor(colours, cv2.COLOR_BGR2RGB), 0.6, 0)


def attended_boxes(photo: Array, chosen: Array, boxes: Array, weights: Array) -> Array:
    """The chosen box in green, over a heat map of the weight that it gives the others."""
    heat = np.zeros(photo.shape[:2], np.float32)
    for (x0, y0, x1, y1), weight in zip(boxes.astype(int), weights, strict=True):
        heat[y0:y1, x0:x1] += weight
    picture = heat_map(photo, heat)
    outline(picture, [box_corners(chosen)], CHOSEN, weight=2)
    return picture
