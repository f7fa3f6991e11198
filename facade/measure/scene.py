"""What is seen in a photo: all that measuring needs, without the pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from facade.classes import OPENINGS
from facade.measure.camera import Camera
from facade.measure.edges import drawn_edges, straight_edges
from facade.measure.extent import mapped_facade
from facade.measure.panorama.view import View
from facade.structures import Array, Instances, Points, Prediction, Sample, Size, Wall, as_points


class Origin(StrEnum):
    MODEL = "model"
    LABELS = "labels"  # a person drew, corrected or confirmed it
    CLASS_MAP = "class_map"  # a stretch of facade, from weights that do not tell walls apart


@dataclass(frozen=True)
class Outline:
    """A wall as it was found or drawn, in plain values that a record can hold."""

    corners: Points
    origin: Origin
    score: float = 1.0
    storeys: float | None = None
    view: View | None = None  # of a panorama, in which a model found it

    @classmethod
    def of(cls, wall: Wall, origin: Origin) -> Outline:
        corners = as_points(wall.outline.astype(float))
        storeys = None if wall.storeys is None else float(wall.storeys)
        return cls(corners, origin, float(wall.score), storeys)


@dataclass(frozen=True, eq=False)
class Scene:
    camera: Camera
    objects: Instances
    classes: Sequence[str]  # the objects that were looked for
    walls: Sequence[Outline] | None  # the main one first; None where they were not looked for
    hidden: Array | None  # (h, w) bool, spanning the photo: what would hide a wall
    edges: Array  # (E, 4) the photo's straight edges


def predicted_scene(
    prediction: Prediction,
    photo: Array,
    classes: Sequence[str] = OPENINGS,
    camera: Camera | None = None,
    edges: Array | None = None,
) -> Scene:
    """`edges` are the photo's straight ones, if they have been found already."""
    objects = prediction.instances or Instances.from_masks([], [])
    camera = camera or Camera.centred(Size(*photo.shape[:2]))
    walls = _predicted_walls(prediction, objects)
    edges = straight_edges(photo) if edges is None else edges
    return Scene(camera, objects, classes, walls, prediction.hidden, edges)


def labelled_scene(sample: Sample, classes: Sequence[str], camera: Camera) -> Scene:
    objects = sample.instances.named(*classes)
    drawn = drawn_edges(objects.named(*OPENINGS), sample.size)
    edges = np.vstack([straight_edges(sample.image), drawn])
    walls = [Outline.of(wall, Origin.LABELS) for wall in sample.walls or ()]
    hidden = None if sample.hidden is None else sample.hidden == 1
    return Scene(camera, objects, classes, walls, hidden, edges)


def _predicted_walls(prediction: Prediction, objects: Instances) -> list[Outline] | None:
    if prediction.walls is not None:
        return [Outline.of(wall, Origin.MODEL) for wall in prediction.walls]
    if prediction.class_map is None or "facade" not in prediction.class_map.names:
        return None
    wall = mapped_facade(prediction.class_map, objects.named(*OPENINGS))
    return [Outline.of(wall, Origin.CLASS_MAP)] if wall else []
