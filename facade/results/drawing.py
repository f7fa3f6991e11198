"""A photo's walls and objects as a person edits them."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field, with_config

from facade.data.formats.walls import MAX_STOREYS
from facade.errors import FacadeError
from facade.measure.given import Given
from facade.measure.panorama.view import View
from facade.measure.scene import Outline
from facade.measure.walls import measured_outlines
from facade.results.record import CACHED_MASKS, FoundObject, Record
from facade.structures import Array, Instances, Mask, Points, Size, as_points, project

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
    view: View | None = None  # of a panorama, in whose pixels the corners are

    def __post_init__(self) -> None:
        if not 0 <= (self.given.azimuth or 0) <= 360:
            raise FacadeError(f"the azimuth is {self.given.azimuth:g}, but must be 0 to 360")

    def as_outline(self) -> Outline:
        corners = in_photo(self.outline.corners, self.view)
        return replace(self.outline, corners=corners, storeys=self.storeys or self.outline.storeys)

    def carried_over(self, stretch: Array) -> DrawnWall:
        corners = projected(stretch, in_photo(self.outline.corners, self.view))
        outline = replace(self.outline, corners=corners, view=None)
        status = Status.CORRECTED if self.status is Status.CONFIRMED else self.status
        return DrawnWall(outline, status, self.storeys, self.given, is_outdated=True)


@dataclass(frozen=True)
class DrawnObject:
    label: str
    corners: Points
    found: FoundObject | None = None  # its exact pixels, until it is moved
    view: View | None = None

    def as_found(self, size: Size) -> FoundObject:
        if self.found is None:
            return _filled(self.label, tuple(self.corners), size, self.view)
        if tuple(self.found.segmentation["size"]) != size:
            raise FacadeError("an opening was found in a photo of another size")
        is_relabelled = self.label != self.found.label
        return replace(self.found, label=self.label, score=1.0) if is_relabelled else self.found

    def carried_over(self, stretch: Array) -> DrawnObject:
        return DrawnObject(self.label, projected(stretch, in_photo(self.corners, self.view)))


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
            DrawnObject(found.label, as_points(mask.polygon()), found)
            for found, mask in zip(record.findings.objects, scene.objects.masks, strict=True)
        ]
        return cls(list(map(DrawnWall, measured_outlines(scene, record.given))), objects)

    @property
    def kept_walls(self) -> list[DrawnWall]:
        return [wall for wall in self.walls if wall.status is not Status.REJECTED]

    def carried_over(self, stretch: Array) -> Drawing:
        """Onto a photo that has taken the place of its own."""
        walls = [wall.carried_over(stretch) for wall in self.walls]
        return Drawing(walls, [each.carried_over(stretch) for each in self.objects])


def projected(homography: Array, corners: Points) -> Points:
    return as_points(project(homography, np.reshape(corners, (-1, 2))))


def in_photo(corners: Points, view: View | None) -> Points:
    return as_points(view.to_panorama(np.reshape(corners, (-1, 2)))) if view else corners


@lru_cache(CACHED_MASKS)
def _filled(
    label: str, corners: tuple[tuple[float, float], ...], size: Size, view: View | None
) -> FoundObject:
    mask = Mask.from_polygons([np.reshape(corners, (-1, 2))], view.size if view else size)
    objects = Instances.from_masks([mask], [label])
    if view:
        objects = view.objects_to_panorama(objects).visible()
    if not len(objects):
        raise FacadeError(f"a {label} must cover some of the photo")
    return FoundObject(**objects.annotations(size)[0])
