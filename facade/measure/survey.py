"""All that is measured on a photo's main facade."""

import math
from dataclasses import dataclass, field

import numpy as np

from facade.classes import OPENINGS, nearest_class
from facade.errors import FacadeError
from facade.measure.extent import Extent, main_facade
from facade.measure.grid import X, Y, count_storeys, lines
from facade.measure.perspective import Perspective, find_perspective, frontal_boxes
from facade.structures import Array, ClassMap, Instances, box_corners, project

MAX_METRES = 10_000


@dataclass
class Measures:
    """The columns of summary.csv. None is what cannot be measured, and is never 0."""

    windows: int  # the four counts cover the whole photo; the rest, its main facade
    doors: int
    storeys: int | None = None
    window_wall_ratio: float | None = None
    door_wall_ratio: float | None = None
    shop_wall_ratio: float | None = None
    balconies: int = 0
    shops: int = 0
    facade_windows: int | None = None
    rows: int | None = None
    columns: int | None = None
    width_m: float | None = None
    height_m: float | None = None
    facade_area_m2: float | None = None
    window_area_m2: float | None = None
    note: str = ""


@dataclass
class Opening:
    """A window, door or shop front: a row of openings.csv."""

    label: str
    score: float
    x0: float  # its box in the photo
    y0: float
    x1: float
    y1: float
    on_main_facade: bool
    row: int | None = None  # of windows, from 1 at the bottom
    column: int | None = None  # from 1 at the left
    left_m: float | None = None  # from the facade's bottom left corner
    bottom_m: float | None = None
    width_m: float | None = None
    height_m: float | None = None
    area_m2: float | None = None


@dataclass
class Survey:
    measures: Measures
    openings: list[Opening] = field(default_factory=list)
    outline: Array | None = None  # the main facade's (n, 2) points in the photo
    perspective: Perspective | None = None


def check_metres(name: str, value: float | None) -> None:
    if value is not None and not 0 < value <= MAX_METRES:
        raise FacadeError(
            f"{name} is {value:g}, but must be over 0 and at most {MAX_METRES} metres"
        )


def survey(
    photo: Array,
    instances: Instances,
    class_map: ClassMap | None,
    width_m: float | None = None,
    height_m: float | None = None,
) -> Survey:
    check_metres("the width", width_m)
    check_metres("the height", height_m)
    windows, doors, balconies, shops = (
        int(np.sum(instances.labels == name)) for name in ("window", "door", "balcony", "shop")
    )
    result = Survey(Measures(windows, doors, balconies=balconies, shops=shops))
    measures, found = result.measures, instances.named(*OPENINGS)
    extent = main_facade(class_map, instances, bool(width_m or height_m)) if class_map else None
    # A model that does not map walls still gives rows and storeys, over the whole photo.
    maps_walls = class_map is not None and "facade" in class_map.names
    on_facade = extent.holds(found) if extent else np.full(len(found), not maps_walls)
    result.openings = [
        Opening(str(label), float(score), x0, y0, x1, y1, bool(held))
        for label, score, (x0, y0, x1, y1), held in zip(
            found.labels, found.scores, found.boxes.tolist(), on_facade, strict=True
        )
    ]
    if extent is None:
        measures.note = "no facade in view" if maps_walls else "these weights do not map walls"
    if not (extent or on_facade.any()):
        return result

    main, openings = found[on_facade], [item for item in result.openings if item.on_main_facade]
    result.outline = extent.outline if extent else box_corners(main.boxes).reshape(-1, 2)
    result.perspective = find_perspective(photo, main.named("window"), result.outline)
    to_frontal = result.perspective.to_frontal if result.perspective else np.eye(3)
    boxes = frontal_boxes(main, to_frontal)
    _count(measures, openings, boxes, main.labels == "window")
    if extent:
        if not result.perspective:
            measures.note = "too few window edges to rectify; measured as it is"
        area, span, corner = _ratios(measures, extent, to_frontal)
        if metres := _metres_a_pixel(result, span, width_m, height_m):
            measures.width_m, measures.height_m = (span * metres).tolist()
            measures.facade_area_m2 = area * math.prod(metres)
            if measures.window_wall_ratio is not None:
                measures.window_area_m2 = measures.facade_area_m2 * measures.window_wall_ratio
            _size_openings(openings, (boxes - np.tile(corner, 2)) * np.tile(metres, 2))
            for opening, mask, box in zip(openings, main.masks, main.boxes, strict=True):
                density = _area_weights(to_frontal, (box[:2] + box[2:]) / 2)
                opening.area_m2 = float(mask.area * density * math.prod(metres))
    return result


def _count(measures: Measures, openings: list[Opening], boxes: Array, is_window: Array) -> None:
    rows, columns = lines(boxes[is_window], Y), lines(boxes[is_window], X)
    measures.facade_windows = len(rows)
    measures.rows, measures.columns = len(set(rows)), len(set(columns))
    measures.storeys = count_storeys(boxes[is_window], boxes[~is_window]) or None
    for index, row, column in zip(
        np.flatnonzero(is_window), rows.tolist(), columns.tolist(), strict=True
    ):
        openings[index].row, openings[index].column = measures.rows - row, column + 1


def _area_weights(to_frontal: Array, points: Array) -> Array:
    """How much of the frontal view a pixel covers, at (..., 2) points of the photo."""
    return np.abs(np.linalg.det(to_frontal) / (points @ to_frontal[2, :2] + to_frontal[2, 2]) ** 3)


def _ratios(measures: Measures, extent: Extent, to_frontal: Array) -> tuple[float, Array, Array]:
    """Fill in the ratios. Gives the frontal view's facade: area, size and bottom left corner."""
    rows, columns = np.nonzero(extent.inside)
    points = (np.stack([columns, rows], 1) + 0.5) * extent.step
    weights = _area_weights(to_frontal, points) * extent.step.prod()
    names = extent.class_map.names
    areas = np.bincount(extent.class_map.ids[rows, columns], weights, len(names))
    shares: dict[str | None, float] = {}
    for name, area in zip(names, areas.tolist(), strict=False):
        whole = nearest_class(name, OPENINGS)  # a blind counts as its window
        shares[whole] = shares.get(whole, 0) + area / float(areas.sum())
    measures.window_wall_ratio, measures.door_wall_ratio, measures.shop_wall_ratio = map(
        shares.get, OPENINGS
    )
    corners = project(to_frontal, extent.outline)  # through pixel centres, so a pixel short
    low, high = corners.min(0) - extent.step / 2, corners.max(0) + extent.step / 2
    return float(areas.sum()), high - low, np.array([low[0], high[1]])


def _metres_a_pixel(
    result: Survey, span: Array, width_m: float | None, height_m: float | None
) -> tuple[float, float] | None:
    across, down = (
        metres and metres / length
        for metres, length in zip((width_m, height_m), span.tolist(), strict=True)
    )
    if across and down:
        return across, down
    if scale := across or down:
        if result.perspective and result.perspective.fixes_aspect:
            return scale, scale
        photo = "one angled photo" if result.perspective else "a photo with so few window edges"
        size = "height" if across else "width"
        result.measures.note = (
            f"{photo} cannot fix the facade's {size}; give it with --{size}-m, or in --facades"
        )
    return None


def _size_openings(openings: list[Opening], boxes: Array) -> None:
    for opening, (x0, y0, x1, y1) in zip(openings, boxes.tolist(), strict=True):
        opening.left_m, opening.bottom_m = x0, -y1
        opening.width_m, opening.height_m = x1 - x0, y1 - y0
