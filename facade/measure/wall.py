"""One wall with its openings, and everything that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from facade.measure.areas import Areas, cover, wall_areas
from facade.measure.edges import middles
from facade.measure.given import Given, Scale
from facade.measure.grid import Grid
from facade.measure.outline import BORDERS, corners_of, cut_borders, without_gables
from facade.measure.panorama import sphere
from facade.measure.panorama.view import View
from facade.measure.plane import Plane
from facade.measure.scene import Origin, Outline, Scene
from facade.measure.site.match import Match
from facade.structures import Array, Instances, project, whole_storeys

MANY_STOREYS = 4


@dataclass(frozen=True, eq=False)
class SeenWall:
    """In a panorama, all but the outline are in the pixels of the wall's view."""

    scene: Scene
    outline: Outline
    polygon: shapely.Polygon  # the outline's part in the photo
    plane: Plane
    openings: Instances
    nearer: Sequence[shapely.Polygon]  # the walls that stand before it
    given: Given
    view: View | None = None
    match: Match = field(default_factory=Match)

    @property
    def is_drawn(self) -> bool:
        return self.outline.origin is Origin.LABELS

    @cached_property
    def corners(self) -> Array:
        return corners_of(self.polygon)

    @cached_property
    def cut_off(self) -> list[str]:
        cut = cut_borders(self.corners, self.scene.camera.size)
        if self.view:
            cut += sphere.cropped_at(self.view.panorama, np.array(self.outline.corners))
        return [border for border in BORDERS if border in cut]

    @cached_property
    def frontal_corners(self) -> Array:
        return project(self.plane.to_frontal, self.corners)

    @cached_property
    def span(self) -> tuple[float, float]:
        """Its width and height in the frontal view."""
        width, height = self.frontal_corners.max(axis=0).tolist()
        return width, height

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.plane.boxes(self.openings), self.openings.labels == "window")

    @cached_property
    def areas(self) -> Areas:
        covered = cover(self.polygon, self.scene.hidden, self.nearer, self.scene.camera.size)
        return wall_areas(self.polygon, self.plane, self.openings, covered)

    def ratio(self, *labels: str) -> float | None:
        """None unless the first of the labels was looked for."""
        if labels[0] not in self.scene.classes:
            return None
        return self.areas.ratio(np.isin(self.openings.labels, labels))

    @cached_property
    def storeys(self) -> int | None:
        if self.outline.storeys is None:
            return self.grid.storeys or None
        estimate = whole_storeys(self.outline.storeys)
        # A model judges storeys by their look, and so falls short on a tall building.
        is_countable = not self.is_drawn and self.grid.full_rows >= MANY_STOREYS
        return max(estimate, self.grid.full_rows) if is_countable else estimate

    @cached_property
    def storey_height(self) -> float | None:
        """In the frontal view. A gable is a part of the storeys only if it holds a window."""
        eaves = project(self.plane.to_frontal, without_gables(self.corners))[:, 1].min()
        has_attic = (middles(self.grid.boxes)[:, 1] < eaves).any()
        height = self.span[1] - (0 if has_attic else float(eaves))
        return height / self.storeys if self.storeys else None

    @cached_property
    def scale(self) -> Scale | None:
        """What a person says wins over a footprint. A side's length wins over a storey's height."""
        given, match = self.given, self.match
        if given.width_m or not match.stretch or (given.has_size and not match.is_whole):
            return given.scale(*self.span, self.storey_height)
        start, end = match.stretch
        across = (end - start) / self.span[0]
        if given.height_m:
            return Scale(across, given.height_m / self.span[1], "footprint and height")
        return Scale(across, across, "footprint" if match.is_whole else "position")

    def in_metres(self, frontal_points: Array) -> Array:
        """(..., 2) to the right and upwards, from the wall's bottom left corner."""
        assert self.scale
        return (frontal_points - (0, self.span[1])) * (self.scale.across, -self.scale.down)
