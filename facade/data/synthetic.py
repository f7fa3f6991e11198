"""Facades that we draw ourselves, so that the demo and the tests need no download."""

import cv2
import numpy as np

from facade.data.readers.record import Record, drawn_records
from facade.structures import (
    Array,
    ClassMap,
    Instances,
    Mask,
    Sample,
    Size,
    Wall,
    box_corners,
    project,
    translation,
)

CLASSES = ("other", "facade", "window", "door", "balcony")
SIZE = Size(320, 384)
NAME = "facade_{:04d}"
COUNTS = {"train": 400, "val": 12, "test": 24}


def synthetic_records() -> list[Record]:
    return drawn_records("synthetic", NAME, draw_facade, COUNTS)


def draw_facade(seed: int, size: Size = SIZE) -> Sample:
    """A grid of windows, with arches, balconies, a door and trees, often seen at an angle."""
    canvas = _Canvas(size, np.random.default_rng(seed))
    canvas.building()
    for _ in range(canvas.rng.integers(3)):
        canvas.tree()
    grain = canvas.rng.normal(0, 4, canvas.image.shape)
    image = cv2.GaussianBlur(np.clip(canvas.image + grain, 0, 255).astype(np.uint8), (0, 0), 0.6)
    instances = Instances.from_masks(canvas.masks, canvas.labels)
    class_map = ClassMap(canvas.ids, CLASSES)
    labels = instances, class_map, frozenset(CLASSES), canvas.walls, canvas.hidden
    return Sample(NAME.format(seed), "synthetic", image, *labels)


def camera_turn(size: Size, yaw: float, pitch: float) -> tuple[Array, Size]:
    """How a frontal photo looks from an angle, in degrees: a homography, and the view's size."""
    distance = 1.1 * max(size)
    turn = cv2.Rodrigues(np.radians([pitch, 0, 0]))[0] @ cv2.Rodrigues(np.radians([0, yaw, 0]))[0]
    camera = np.diag([distance, distance, 1]) @ np.column_stack([turn[:, :2], (0, 0, distance)])
    centred = camera @ translation(-size.width / 2, -size.height / 2)
    corners = project(centred, _rectangle(0, 0, size.width, size.height))
    width, height = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    return translation(*-corners.min(0)) @ centred / distance, Size(height, width)


def _rectangle(x0: float, y0: float, x1: float, y1: float) -> Array:
    return box_corners(np.array([x0, y0, x1, y1]))


def _arch(x0: float, y0: float, x1: float, y1: float) -> Array:
    angles = np.linspace(np.pi, 0, 12)
    radius, rise = (x1 - x0) / 2, min(x1 - x0, y1 - y0) / 2
    top = np.stack([x0 + radius * (1 + np.cos(angles)), y0 + rise * (1 - np.sin(angles))], 1)
    return np.concatenate([top, [[x1, y1], [x0, y1]]])


class _Canvas:
    """Paints outlines given on the wall, which runs from (0, 0) to (1, 1)."""

    def __init__(self, size: Size, rng: np.random.Generator) -> None:
        self.size, self.rng = size, rng
        sky = np.linspace(rng.uniform(110, 240, 3), rng.uniform(60, 140), size.height)
        self.image = np.repeat(sky[:, None], size.width, axis=1)
        self.ids = np.zeros(size, np.uint8)
        self.hidden = np.zeros(size, np.uint8)
        self.walls: list[Wall] = []
        self.masks: list[Mask] = []
        self.labels: list[str] = []
        corners = _rectangle(*rng.uniform(0.03, 0.14, 2), *rng.uniform(0.86, 0.97, 2))
        if rng.random() < 0.6:
            corners += rng.uniform(-0.07, 0.07, (4, 2))
        self.to_photo = cv2.findHomography(_rectangle(0, 0, 1, 1), corners * size[::-1])[0]

    def paint(self, outline: Array, colour: Array, region: str | None = None) -> Mask:
        mask = Mask.from_polygons([project(self.to_photo, outline)], self.size)
        mask.paint(self.image, colour)
        if region:
            mask.paint(self.ids, CLASSES.index(region))
        return mask

    def add(self, name: str, outline: Array, colour: Array) -> None:
        self.masks.append(self.paint(outline, colour, name))
        self.labels.append(name)

    def building(self) -> None:
        rng = self.rng
        wall, glass = rng.uniform(140, 225) + rng.uniform(-30, 30, 3), rng.uniform(20, 90, 3)
        self.paint(_rectangle(0, 0, 1, 1), wall, "facade")
        rows, columns = rng.integers(2, 6), rng.integers(3, 8)
        self.walls.append(Wall(project(self.to_photo, _rectangle(0, 0, 1, 1)), storeys=int(rows)))
        half_width, height = rng.uniform(0.2, 0.33) / columns, rng.uniform(0.42, 0.6) / rows
        door = rng.integers(columns)
        for row in range(rows):
            top, floor = (row + 0.18) / rows, (row + 1) / rows
            shape = _arch if rng.random() < 0.3 else _rectangle
            balconies = row < rows - 1 and rng.random() < 0.3
            self.paint(_rectangle(0, floor - 0.008, 1, floor), wall * 0.85)
            for column in range(columns):
                centre = (column + 0.5) / columns
                left, right, bottom = centre - half_width, centre + half_width, top + height
                if row == rows - 1 and column == door:
                    self.add("door", shape(left, top, right, 1), rng.uniform(0.6, 1.3) * _WOOD)
                elif rng.random() < 0.95:
                    self.add(
                        "window", shape(left, top, right, bottom), glass + rng.uniform(-15, 30)
                    )
                    self.paint(_rectangle(centre - 0.002, top, centre + 0.002, bottom), wall)
                    if balconies:
                        self.balcony(left - 0.012, bottom, right + 0.012, floor, wall)

    def balcony(self, left: float, top: float, right: float, bottom: float, wall: Array) -> None:
        self.add("balcony", _rectangle(left, top, right, bottom), wall * 0.7)
        for x in np.linspace(left, right - 0.004, 7):
            self.paint(_rectangle(x, top, x + 0.004, bottom), wall * 0.2)

    def tree(self) -> None:
        """Hides part of the wall. As in CMP, the labels go on behind it."""
        centre = self.rng.uniform([0, 0.7], [1, 1])
        angles = np.linspace(0, 2 * np.pi, 9)
        for _ in range(12):
            leaves = self.rng.uniform(0.01, 0.03) * np.stack([np.cos(angles), np.sin(angles)], 1)
            green = self.rng.uniform(0.6, 1.3) * _LEAF
            self.paint(centre + self.rng.normal(0, 0.035, 2) + leaves, green).paint(self.hidden, 1)


_WOOD, _LEAF = np.array([130.0, 70, 35]), np.array([60.0, 120, 50])
