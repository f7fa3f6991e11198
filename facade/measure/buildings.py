"""Each building's ratios to the four points of the compass."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from facade.measure.figures import WallFigures

SIDES = ("north", "east", "south", "west")
BUILDING_COLUMNS = ["building", *SIDES, *(f"{side}_wall_m2" for side in SIDES), "facades", "note"]


def building_figures(walls: Sequence[WallFigures]) -> dict[str, object]:
    """A side's windows over its walls."""
    ratios, areas = defaultdict(list), defaultdict(list)
    for wall in walls:
        if wall.azimuth is not None and wall.window_wall_ratio is not None:
            side = SIDES[int((wall.azimuth + 45) % 360 // 90)]
            ratios[side].append(wall.window_wall_ratio)
            areas[side].append(wall.wall_area_m2 or 0)
    used = sum(map(len, ratios.values()))
    figures: dict[str, object] = {"facades": used}
    notes = []
    if used < len(walls):
        notes.append(f"{len(walls) - used} left out for want of an azimuth or a ratio")
    for side in ratios:
        have_sizes = all(areas[side])
        figures[side] = float(np.average(ratios[side], weights=areas[side] if have_sizes else None))
        if have_sizes:
            figures[f"{side}_wall_m2"] = sum(areas[side])
        elif len(ratios[side]) > 1:
            notes.append(f"{side}: facades count equally, as not all have a size")
    return figures | {"note": "; ".join(notes)}
