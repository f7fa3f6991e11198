"""What a predictor returns for one photo."""

import io
from dataclasses import dataclass
from typing import Any

from PIL import Image

from facade.measure.figures import Opening, WallFigures
from facade.measure.given import Given
from facade.measure.scene import Scene
from facade.measure.walls import measure
from facade.results import pictures
from facade.results.record import TURN_IGNORED
from facade.results.summary import Summary, summarise
from facade.structures import Array, ClassMap, Mask


@dataclass(frozen=True, eq=False)
class Sight:
    """One look at a photo."""

    image: Array  # (H, W, 3) uint8 RGB, upright
    scene: Scene
    class_map: ClassMap | None
    quarter_turns: int  # anticlockwise, that undid a stale EXIF tag


@dataclass(frozen=True)
class _InPhoto:
    image: str


@dataclass(frozen=True, kw_only=True)
class WallRow(WallFigures, _InPhoto):
    """A row of walls.csv."""


class Result:
    """Everything is in the upright photo's pixels. Each column of summary.csv is an attribute."""

    def __init__(self, name: str, sight: Sight, given: Given) -> None:
        self.name, self.sight = name, sight
        self.image, self.class_map = sight.image, sight.class_map
        self.size, self.instances = sight.scene.camera.size, sight.scene.objects
        self.boxes: Array = self.instances.boxes  # (N, 4) x0, y0, x1, y1, surest first
        self.labels: Array = self.instances.labels
        self.scores: Array = self.instances.scores
        self.masks: list[Mask] = list(self.instances.masks)
        self.measurement = measure(sight.scene, given)
        self.walls = [WallRow(name, **vars(wall.figures)) for wall in self.measurement.walls]
        self.openings: list[Opening] = self.measurement.openings
        notes = [TURN_IGNORED] if sight.quarter_turns else []
        self.measures = summarise(self.labels.tolist(), self.measurement, notes)

    def with_size(
        self,
        width_m: float | None = None,
        height_m: float | None = None,
        storey_height_m: float | None = None,
    ) -> Result:
        """The same photo with other metres. The network does not run again."""
        return Result(self.name, self.sight, Given(width_m, height_m, storey_height_m))

    @property
    def outlines(self) -> list[Array]:
        """One polygon of (n, 2) points for each object."""
        return [mask.polygon() for mask in self.masks]

    def __getattr__(self, name: str) -> Any:
        if name not in Summary.__dataclass_fields__:
            raise AttributeError(f"a result has no {name}")
        return getattr(self.measures, name)

    def __len__(self) -> int:
        return len(self.instances)

    def __repr__(self) -> str:
        return f"Result({'; '.join(map(pictures.caption, self.walls)) or self.note})"

    def draw(self) -> Image.Image:
        return pictures.overlay(self.image, self.sight.scene, self.measurement)

    def frontal(self, wall: int = 1) -> Image.Image | None:
        """A wall seen square on, or None if the photo has no wall of that number."""
        shapes = {each.figures.wall: each.shape for each in self.measurement.walls}
        shape = shapes.get(wall)
        return pictures.frontal(self.image, shape) if shape else None

    def _repr_png_(self) -> bytes:
        picture, file = self.draw(), io.BytesIO()
        picture.thumbnail((1000, 1000))
        picture.save(file, "png")
        return file.getvalue()
