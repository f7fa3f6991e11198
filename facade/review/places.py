"""The buildings' ratios, and a plan in metres east and south, as a page draws it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from facade.measure.buildings.rows import building_row
from facade.measure.site.frame import Frame, towards
from facade.results.buildings import buildings_of
from facade.results.record import Record

SIGHT_METRES = 5  # the length of the line that shows where a camera looks
MARGIN_METRES = 20


def buildings(records: Sequence[Record]) -> list[dict[str, object]]:
    return [building_row(building) for building in buildings_of(records)]


def plan(records: Sequence[Record]) -> dict[str, object] | None:
    """None if no photo has a place."""
    cameras = [(each.photo.name, each.findings.camera) for each in records]
    positions = [camera.position for _, camera in cameras if camera.position]
    sides = [
        (record.photo.name, wall.match.line, wall.figures.check)
        for record in records
        for wall in record.measurement.walls
        if wall.match and wall.match.line
    ]
    if not (places := [*positions, *(end for _, line, _ in sides for end in line)]):
        return None
    frame = Frame(places[0])
    footprints = {each.name: each for record in records for each in record.given.footprints or ()}

    def drawn(points: ArrayLike, beyond: ArrayLike = 0) -> list[float]:
        return ((frame.metres(points) + beyond) * (1, -1)).round(1).tolist()

    corner = np.min(drawn(places), axis=0) - MARGIN_METRES
    return {
        "box": [*corner.tolist(), *(np.ptp(drawn(places), axis=0) + 2 * MARGIN_METRES).tolist()],
        "footprints": [
            {"name": name, "rings": [drawn(ring) for ring in footprint.rings()]}
            for name, footprint in footprints.items()
        ],
        "sides": [{"name": n, "line": drawn(line), "check": check} for n, line, check in sides],
        "cameras": [
            {"name": name, "at": drawn(camera.position), "sight": drawn(camera.position, sight)}
            for name, camera in cameras
            if camera.position
            for sight in [0 if camera.heading is None else SIGHT_METRES * towards(camera.heading)]
        ],
    }
