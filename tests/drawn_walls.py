"""Walls of known size, photographed by a known camera."""

import csv
import json
import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import shapely
from PIL import Image
from PIL.ExifTags import IFD, Base

from facade.measure.camera import Camera
from facade.measure.scene import labelled_scene
from facade.structures import (
    ClassMap,
    Instances,
    Mask,
    Prediction,
    Sample,
    Size,
    Wall,
    box_corners,
    project,
)

CLASSES = ("window", "door", "balcony", "shop")
SIZE = Size(600, 800)


def rectangle(x0, y0, x1, y1):
    return box_corners(np.array([x0, y0, x1, y1], float))


def windows(rows, columns):
    """1.2 x 1.5 m, in bays of 3 x 3 m."""
    corners = [(3 * c + 0.9, 3 * r + 0.9) for r in range(rows) for c in range(columns)]
    return [("window", rectangle(x, y, x + 1.2, y + 1.5)) for x, y in corners]


@dataclass(frozen=True)
class Shot:
    """Shapes are in metres, to the right and upwards. Angles are in degrees."""

    wall: np.ndarray = field(default_factory=lambda: rectangle(0, 0, 12, 9))
    openings: list = field(default_factory=lambda: windows(3, 4))
    yaw: float = 0
    pitch: float = 0
    lens_mm: int = 35
    off_centre: tuple = (0, 0)  # in parts of the photo
    fill: float = 0.7  # of the photo's width or height
    size: Size = SIZE

    @property
    def focal_length(self):
        return self.lens_mm * math.hypot(*self.size) / math.hypot(36, 24)

    @property
    def camera(self):
        return Camera.centred(self.size, self.focal_length)

    @property
    def ratio(self):
        glass = [shapely.Polygon(shape) for label, shape in self.openings if label == "window"]
        return shapely.union_all(glass).area / shapely.Polygon(self.wall).area

    @cached_property
    def to_photo(self):
        pitch, yaw = np.radians([[-self.pitch, 0, 0], [0, self.yaw, 0]])
        turn = (cv2.Rodrigues(pitch)[0] @ cv2.Rodrigues(yaw)[0])[:, :2] * (1, -1)
        size, focal = np.array(self.size[::-1]), self.focal_length
        lens = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
        middle = (self.wall.min(0) + self.wall.max(0)) / 2
        ray = np.array([*size * self.off_centre / focal, 1])
        for distance in np.ptp(self.wall) * 1.03 ** np.arange(200):
            matrix = lens @ np.column_stack([turn, distance * ray - turn @ middle])
            reach = np.abs(project(matrix, self.wall) / size - 0.5 - self.off_centre).max()
            if reach < self.fill / 2:
                return matrix

    def seen(self, shape):
        return project(self.to_photo, shape)

    def mask(self, shape):
        return Mask.from_polygons([self.seen(shape)], self.size)

    @cached_property
    def instances(self):
        masks = [self.mask(shape) for _, shape in self.openings]
        return Instances.from_masks(masks, [label for label, _ in self.openings])

    @cached_property
    def image(self):
        fine = np.full((*np.multiply(self.size, 2), 3), (150, 190, 235), np.uint8)
        painted = [
            (self.wall, (190, 90, 70)),
            *((shape, (30, 40, 50)) for _, shape in self.openings),
        ]
        for shape, colour in painted:
            points = np.rint((2 * self.seen(shape) - 0.5) * 16).astype(np.int32)
            cv2.fillPoly(fine, [points], colour, cv2.LINE_AA, shift=4)
        return cv2.resize(fine, self.size[::-1], interpolation=cv2.INTER_AREA)

    def prediction(self, score=0.95, storeys=None, hidden=None):
        return Prediction(
            self.instances, None, [Wall(self.seen(self.wall), score, storeys)], hidden
        )

    def scene(self, camera=None, image=None):
        """As a person would have labelled it."""
        image = self.image if image is None else image
        blank = ClassMap(np.zeros(self.size, np.uint8), ("other",))
        walls = [Wall(self.seen(self.wall))]
        sample = Sample("", "", image, self.instances, blank, frozenset(CLASSES), walls)
        return labelled_scene(sample, CLASSES, camera or self.camera)

    def save(self, path):
        path, exif = Path(path), Image.Exif()
        exif.get_ifd(IFD.Exif)[Base.FocalLengthIn35mmFilm] = self.lens_mm
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(self.image).save(path, exif=exif, quality=95)
        return path

    def save_labelled(self, path, more=()):
        """With a LabelMe file beside the photo."""
        shapes = [
            {"label": label, "points": self.seen(shape).tolist(), "shape_type": "polygon"}
            for label, shape in [("wall", self.wall), *self.openings, *more]
        ]
        labels = {"shapes": shapes, "imagePath": self.save(path).name}
        labels |= {"imageHeight": self.size.height, "imageWidth": self.size.width}
        Path(path).with_suffix(".json").write_text(json.dumps(labels))


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
