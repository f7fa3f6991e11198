"""The types that every layer shares.

Coordinates are continuous: pixel (row r, column c) covers [c, c + 1) x [r, r + 1).
"""

from facade.structures.geometry import (
    Array,
    Points,
    Size,
    as_points,
    box_corners,
    box_scaling,
    project,
    scaling,
    translation,
    warp,
)
from facade.structures.instances import Instances
from facade.structures.mask import MAX_OUTLINE, Mask
from facade.structures.samples import (
    GREY,
    VOID,
    ClassMap,
    Overview,
    Prediction,
    Sample,
    Wall,
    whole_storeys,
)

__all__ = [
    "GREY",
    "MAX_OUTLINE",
    "VOID",
    "Array",
    "ClassMap",
    "Instances",
    "Mask",
    "Overview",
    "Points",
    "Prediction",
    "Sample",
    "Size",
    "Wall",
    "as_points",
    "box_corners",
    "box_scaling",
    "project",
    "scaling",
    "translation",
    "warp",
    "whole_storeys",
]
