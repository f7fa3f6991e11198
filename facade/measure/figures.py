"""What measuring gives, in plain values. None is what cannot be measured, and is never 0."""

from dataclasses import dataclass

import numpy as np
import shapely

from facade.measure.panorama import sphere
from facade.measure.panorama.view import View
from facade.measure.site.match import Match
from facade.structures import Array, Points, project


@dataclass(frozen=True, kw_only=True)
class WallFigures:
    """The columns of walls.csv, after `image`."""

    wall: int  # its number in the photo; 1 is the main wall
    storeys: int | None = None
    windows: int
    doors: int
    shops: int
    window_wall_ratio: float | None = None
    door_wall_ratio: float | None = None
    shop_wall_ratio: float | None = None
    glazing_ratio: float | None = None
    hidden: float | None = None
    cut_off: str = ""
    width_m: float | None = None
    height_m: float | None = None
    wall_area_m2: float | None = None
    window_area_m2: float | None = None
    size_from: str = ""
    building: str = ""
    azimuth: float | None = None
    check: str = ""
    source: str = "model"


@dataclass(frozen=True)
class WallShape:
    outline: Points  # the part that lies in the photo
    score: float
    to_frontal: list[list[float]]  # 3 x 3, to a square-on view in which the wall starts at (0, 0)
    view: View | None = None  # of a panorama. `to_frontal` starts there, and the outline is curved

    @property
    def span(self) -> Array:
        """Its width and height in the square-on view."""
        outline = np.array(self.outline)
        flat = self.view.from_panorama(outline) if self.view else outline
        return project(np.array(self.to_frontal), flat).max(axis=0)

    @property
    def pieces(self) -> list[Array]:
        """The outline, in two if it lies across a panorama's seam."""
        if self.view is None:
            return [np.array(self.outline)]
        parts = shapely.get_parts(sphere.region(self.view.panorama, np.array(self.outline)))
        return [shapely.get_coordinates(part.exterior)[:-1] for part in parts if part.area]


@dataclass(frozen=True)
class MeasuredWall:
    figures: WallFigures
    rows: int  # of windows
    columns: int
    shape: WallShape | None  # None for weights that find no walls, and for results of version 1
    match: Match | None = None


@dataclass(frozen=True)
class Opening:
    """A window, door or shop front: the columns of openings.csv, after `image`."""

    label: str
    score: float
    x0: float  # its box in the photo
    y0: float
    x1: float
    y1: float
    on_main_facade: bool
    row: int | None = None  # of windows, from 1 at the bottom
    column: int | None = None  # from 1 at the left
    left_m: float | None = None  # from its wall's bottom left corner
    bottom_m: float | None = None
    width_m: float | None = None
    height_m: float | None = None
    area_m2: float | None = None  # on its wall, less what other openings cover
    wall: int | None = None


@dataclass(frozen=True)
class Measurement:
    walls: list[MeasuredWall]
    openings: list[Opening]  # in the order of the scene's objects
