"""Results as pictures."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from facade.classes import OTHER
from facade.images import scaled, write_picture
from facade.measure.figures import MeasuredWall, Measurement, WallFigures, WallShape
from facade.measure.scene import Scene
from facade.results.summary import NO_WALL
from facade.structures import Array, ClassMap, Size, translation, warp
from facade.viz.overlay import colour_of
from facade.viz.report import WallMark, report_picture

JPEG_MAX_SIDE = 65_500
FRONTAL_MARGIN = 0.03
PANORAMA_MARKS = 0.35  # of their usual size, as walls are a small part of a panorama


def overlay(photo: Array, scene: Scene, measurement: Measurement) -> Image.Image:
    marks = [_mark(wall) for wall in measurement.walls]
    headline = "" if marks else NO_WALL.capitalize()
    scale = PANORAMA_MARKS if scene.camera.is_panorama else 1
    return report_picture(photo, scene.objects, marks, scene.hidden, headline, scale)


def _mark(wall: MeasuredWall) -> WallMark:
    pieces = wall.shape.pieces if wall.shape else []
    return WallMark(wall.figures.wall, pieces, caption(wall.figures), wall.figures.check)


def caption(wall: WallFigures) -> str:
    counts = {"storey": wall.storeys, "window": wall.windows, "door": wall.doors or None}
    counts["shop front"] = wall.shops or None
    parts = [plural(count, name) for name, count in counts.items() if count is not None]
    if wall.window_wall_ratio is not None:
        parts.append(f"window-to-wall ratio {wall.window_wall_ratio:.2f}")
    if wall.width_m and wall.height_m:
        parts.append(f"{wall.width_m:.1f} x {wall.height_m:.1f} m")
    if wall.hidden and round(wall.hidden, 2):
        parts.append(f"{wall.hidden:.0%} hidden")
    if wall.building:
        parts.append(f"building {wall.building}")
    if wall.azimuth is not None:
        parts.append(f"facing {round(wall.azimuth) % 360}°")
    return ", ".join(parts)


def plural(count: int, name: str) -> str:
    return f"{count} {name}{'s' * (count != 1)}"


def frontal(photo: Array, shape: WallShape) -> Image.Image:
    """A wall seen square on."""
    flat = shape.view.cut(photo) if shape.view else photo
    span = shape.span
    margin = FRONTAL_MARGIN * math.sqrt(span.prod())
    size = scaled(Size(*span[::-1] + 2 * margin), 1)
    to_picture = translation(margin, margin) @ np.array(shape.to_frontal)
    return Image.fromarray(warp(flat, to_picture, size, fill=255))


def write_photo(path: Path, picture: Image.Image) -> None:
    if path.suffix == ".jpg":
        picture.thumbnail((JPEG_MAX_SIDE, JPEG_MAX_SIDE))
    write_picture(path, picture, quality=92)


def write_class_map(path: Path, class_map: ClassMap) -> None:
    """An indexed PNG: a pixel's value is its class's number, and its colour is the overlay's."""
    picture = Image.fromarray(class_map.ids)
    colours = [(0, 0, 0) if name == OTHER else colour_of(name) for name in class_map.names]
    picture.putpalette([value for colour in colours for value in colour])
    write_picture(path, picture)
