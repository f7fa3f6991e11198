"""A building as a row of buildings.csv, and its sides as rows of sides.csv."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from facade.measure.buildings.building import Basis, Building, BuildingSide
from facade.measure.buildings.parts import mean, storeys_of

Row = dict[str, object]

COMPASS = ("north", "east", "south", "west")
RATIOS = ("window_wall_ratio", "door_wall_ratio", "shop_wall_ratio", "glazing_ratio")
BUILDING_COLUMNS = [
    *("building", *COMPASS, *(f"{point}_wall_m2" for point in COMPASS), "facades", "note"),
    *("storeys", "height_m", "glazing_ratio", *(f"{point}_glazing" for point in COMPASS)),
    *("seen", "plan", "check"),
]
SIDE_COLUMNS = [
    *("building", "side", "azimuth", "basis", "storeys", *RATIOS),
    *("width_m", "height_m", "wall_area_m2", "seen", "images", "check"),
]
NO_WALL_MEASURED = "none of its walls could be measured"
NO_SIZE = "it has no size: give a width or a height in --facades, or --storey-height-m"


def side_row(building: Building, side: BuildingSide) -> Row:
    measured, area = side.measured, building.area(side)
    width = side.edge.length if side.edge else None
    if measured and not building.footprint:
        width = measured.total("width_m")
    return {
        "building": building.name,
        "side": side.number,
        "azimuth": building.azimuth(side),
        "basis": side.basis.value,
        "storeys": storeys_of(measured.walls) if measured else building.storeys,
        **{column: building.side_ratio(side, column) for column in RATIOS},
        "width_m": width,
        "height_m": area / width if area and width else None,
        "wall_area_m2": area,
        "seen": _seen(building, side),
        "images": joined(wall.image for wall in measured.walls) if measured else "",
        "check": joined([*measured.disagreements(), *measured.flags]) if measured else "",
    }


def building_row(building: Building) -> Row:
    facing = defaultdict(list)
    for side in building.sides:
        if side.measured and (azimuth := building.azimuth(side)) is not None:
            facing[COMPASS[int((azimuth + 45) % 360 // 90)]].append(side)
    row: Row = {"building": building.name}
    for point, sides in facing.items():
        areas = [building.area(side) or 0 for side in sides]
        row[point] = building.ratio("window_wall_ratio", sides)
        row[f"{point}_glazing"] = building.ratio("glazing_ratio", sides)
        row[f"{point}_wall_m2"] = sum(areas) if all(areas) else None
    free = [side for side in building.sides if side.edge and side.basis is not Basis.SHARED]
    lengths = [side.edge.length for side in free if side.edge]
    used = len(building.used) if facing else 0
    return row | {
        "facades": used,
        "note": joined(_notes(building, facing, len(building.walls) - used)),
        "storeys": building.storeys,
        "height_m": building.height,
        "glazing_ratio": building.ratio("glazing_ratio"),
        "seen": mean([_seen(building, side) for side in free], lengths),
        "plan": "footprint" if building.footprint else "assumed" if building.plan else "",
        "check": building_check(building),
    }


def building_check(building: Building) -> str:
    reasons = list(building.doubts()) if building.used else [NO_WALL_MEASURED]
    measured = {side.number: side.measured for side in building.sides if side.measured}
    for number, side in measured.items():
        reasons += [f"side {number}: {reason}" for reason in side.disagreements()]
    if flagged := [str(number) for number, side in measured.items() if side.flags]:
        reasons.append(f"flagged walls count on side {', '.join(flagged)}")
    return joined(reasons)


def joined(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, texts)))


def _seen(building: Building, side: BuildingSide) -> float:
    """The share of a side that was in view and not hidden."""
    seen = 0.0
    for part, start, end in side.measured.places(1) if side.measured else ():
        share = (end - start) / (side.edge.length if building.footprint and side.edge else 1)
        wall = part.lead
        if wall.mean_height and building.height and not wall.has_full_height:
            share *= min(wall.mean_height / building.height, 1)
        seen += share * (1 - (wall.figures.hidden or 0))
    return min(seen, 1.0)


def _notes(
    building: Building, facing: dict[str, list[BuildingSide]], left_out: int
) -> Iterator[str]:
    if left_out:
        yield f"{left_out} left out of the compass points for want of an azimuth or a ratio"
    for point, sides in facing.items():
        parts = [part for side in sides if side.measured for part in side.measured.parts]
        if len(parts) > 1 and not all(map(building.area, sides)):
            yield f"{point}: facades count equally, as not all have a size"
    if building.used and not building.height:
        yield NO_SIZE
