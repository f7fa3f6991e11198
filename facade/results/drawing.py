"""A photo's walls and objects as a person edits them."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field, with_config

from facade.data.formats.walls import MAX_STOREYS
from facade.errors import FacadeError
from facade.measure.figures import Points
from facade.measure.given import Given
from facade.measure.scene import Outline
from facade.measure.walls import measured_outlines
from facade.results.record import CACHED_MASKS, FoundObject, Record
from facade.structures import Array, Instances, Mask, Size, project

MAX_WALLS, MAX_OBJECTS = 200, 10_000


class Status(StrEnum):
    UNTOUCHED = "untouched"
    CORRECTED = "corrected"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


@dataclass(frozen=True)
class DrawnWall:
    outline: Outline
    status: Status = Status.UNTOUCHED
    storeys: Annotated[int | None, Field(ge=1, le=MAX_STOREYS)] = None  # typed, as `given` is
    given: Given = field(default_factory=Given)
    accepted: str = ""  # the `check` that a person saw on confirming; a new reason still shows
    is_outdated: bool = False  # it was drawn on a photo that has changed since

    def as_outline(self) -> Outline:
        return replace(self.outline, storeys=self.storeys or self.outline.storeys)

    def carried_over(self, stretch: Array) -> DrawnWall:
        outline = replace(self.outline, corners=projected(stretch, self.outline.corners))
        status = Status.CORRECTED if self.status is Status.CONFIRMED else self.status
        return replace(self, outline=outline, status=status, accepted="", is_outdated=True)


@dataclass(frozen=True)
class DrawnObject:
    label: str
    corners: Points
    found: FoundObject | None = None  # its exact pixels, until it is moved

    def as_found(self, size: Size) -> FoundObject:
        if self.found is None:
            return _filled(self.label, tuple(self.corners), size)
        if tuple(self.found.segmentation["size"]) != size:
            raise FacadeError("an opening was found in a photo of another size")
        is_relabelled = self.label != self.found.label
        return replace(self.found, label=self.label, score=1.0) if is_relabelled else self.found


@with_config(allow_inf_nan=False)
@dataclass(frozen=True)
class Drawing:
    walls: Annotated[list[DrawnWall], Field(max_length=MAX_WALLS)]  # the main one first
    objects: Annotated[list[DrawnObject], Field(max_length=MAX_OBJECTS)]

    @classmethod
    def of(cls, record: Record) -> Drawing:
        """Before a person has touched it."""
        scene = record.findings.scene
        objects = [
            DrawnObject(found.label, [(x, y) for x, y in mask.polygon().tolist()], found)
            for found, mask in zip(record.findings.objects, scene.objects.masks, strict=True)
        ]
        return cls(list(map(DrawnWall, measured_outlines(scene, record.given))), objects)

    @property
    def kept_walls(self) -> list[DrawnWall]:
        return [wall for wall in self.walls if wall.status is not Status.REJECTED]

    def carried_over(self, stretch: Array) -> Drawing:
        """Onto a photo that has taken the place of its own."""
        objects = [DrawnObject(o.label, projected(stretch, o.corners)) for o in self.objects]
        return Drawing([wall.carried_over(stretch) for wall in self.walls], objects)


def projected(homography: Array, corners: Points) -> Points:
    return [(x, y) for x, y in project(homography, np.reshape(corners, (-1, 2))).tolist()]


@lru_cache(CACHED_MASKS)
def _filled(label: str, corners: tuple[tuple[float, float], ...], size: Size) -> FoundObject:
    mask = Mask.from_polygons([np.reshape(corners, (-1, 2))], size)
    if not mask.area:
        raise FacadeError(f"a {label} must cover some of the photo")
    (annotation,) = Instances.from_masks([mask], [label]).annotations(size)
    return FoundObject(**annotation)
