"""Drawn things that have rows and columns, but are no buildings. They teach what is not a wall."""

import string
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facade.classes import OBJECT_CLASSES, OTHER
from facade.data.readers.record import Record, drawn_records
from facade.structures import ClassMap, Instances, Sample, Size

NAME = "clutter_{}"
COUNTS = {"train": 60, "val": 5, "test": 10}
CLASSES = (OTHER, "facade", *OBJECT_CLASSES)

type Box = tuple[float, float, float, float]


def clutter_records() -> list[Record]:
    return drawn_records("clutter", NAME, draw_clutter, COUNTS)


def draw_clutter(seed: int) -> Sample:
    sheet = _Sheet(np.random.default_rng(seed))
    (sheet.page, sheet.keys, sheet.shelves, sheet.chart, sheet.shapes)[seed % 5]()
    class_map = ClassMap(np.zeros(sheet.size, np.uint8), CLASSES)
    labels = Instances.from_masks([], []), class_map, frozenset(CLASSES)
    return Sample(NAME.format(seed), "clutter", np.array(sheet.picture), *labels, walls=[])


class _Sheet:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.size = Size(*rng.integers(300, 800, 2).tolist())
        self.picture = Image.new("RGB", self.size[::-1], self.colour(100, 255))
        self.pen = ImageDraw.Draw(self.picture)

    def colour(self, darkest: int = 0, lightest: int = 255, tint: int = 25) -> tuple[int, ...]:
        levels = self.rng.uniform(darkest, lightest) + self.rng.normal(0, tint, 3)
        return tuple(levels.clip(0, 255).astype(int).tolist())

    def count(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high))

    def words(self, length: int) -> str:
        return "".join(self.rng.choice(list(string.ascii_lowercase + "012|-     "), length))

    def cells(self, rows: int, columns: int) -> Iterator[Box]:
        margin = self.rng.uniform(0.02, 0.1) * min(self.size)
        height, width = (np.subtract(self.size, 2 * margin) / (rows, columns)).tolist()
        gap = self.rng.uniform(0.06, 0.15) * min(height, width)
        for row, column in np.ndindex(rows, columns):
            x, y = margin + column * width, margin + row * height
            yield x, y, x + width - gap, y + height - gap

    def page(self) -> None:
        self.pen.rectangle((0, 0, *self.size[::-1]), self.colour(235, 275, tint=3))
        for x0, y0, _, y1 in self.cells(self.count(12, 50), 1):
            line = self.words(self.count(0, 90))
            self.pen.text((x0, y0), line, "black", ImageFont.load_default(0.8 * (y1 - y0)))

    def keys(self) -> None:
        key, letter = self.rng.permutation([self.colour(0, 70, 5), self.colour(200, 255, 5)])
        for x0, y0, x1, y1 in self.cells(self.count(3, 7), self.count(4, 14)):
            side = min(x1 - x0, y1 - y0)
            self.pen.rounded_rectangle((x0, y0, x1, y1), side / 7, tuple(key))
            middle, font = ((x0 + x1) / 2, (y0 + y1) / 2), ImageFont.load_default(side / 2)
            self.pen.text(middle, self.words(1).upper(), tuple(letter), font, "mm")

    def shelves(self) -> None:
        shadow = self.colour(10, 90)
        for x0, y0, x1, y1 in self.cells(self.count(2, 7), self.count(1, 6)):
            self.pen.rectangle((x0, y0, x1, y1), shadow)
            while (thickness := self.rng.uniform(6, 22)) < x1 - x0:
                top = y1 - self.rng.uniform(0.55, 0.95) * (y1 - y0)
                self.pen.rectangle((x0, top, x0 + thickness - 2, y1), self.colour(60, 200, 70))
                x0 += thickness

    def chart(self) -> None:
        colour, font = self.colour(40, 160, 70), ImageFont.load_default(14)
        for x0, y0, x1, y1 in self.cells(1, self.count(4, 16)):
            self.pen.rectangle((x0, self.rng.uniform(y0, y1), x1, y1), colour)
            self.pen.text((x0, y1), self.words(4), "black", font)

    def shapes(self) -> None:
        for _ in range(self.count(0, 25)):
            corners = self.rng.uniform(0, self.size[::-1], (3, 2))
            self.pen.polygon(corners.ravel().tolist(), self.colour(tint=60))
