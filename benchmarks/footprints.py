"""Footprints: the time to load a city's and to match a photo, and how matching bears error.

The streets are drawn, and their walls are outlined exactly. Run it from the project's root.
"""

import importlib
import itertools
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from timing import seconds

from facade.measure.given import Given
from facade.measure.site.frame import towards, turn
from facade.measure.walls import measure
from facade.survey.footprints import Footprints

sys.path.append("tests")
drawn = importlib.import_module("drawn_streets")

BUILDINGS, STREETS = 200_000, 100
ERRORS = [(0, 0), (2, 5), (5, 0), (0, 15), (5, 15), (10, 30), (5, None)]  # metres and degrees


def city() -> list[Any]:
    """Terraces of ten houses, back to back. Each has eight corners."""
    plan = shapely.box(0, 0, 8, 12) | shapely.box(2, 12, 6, 15)
    places = itertools.product(range(-250, 250), range(-BUILDINGS // 1000, BUILDINGS // 1000))
    offsets = ((8 * x + 12 * (x // 10), 15 + 35 * y) for x, y in places)
    return [
        drawn.House(str(n), shapely.affinity.translate(plan, *o)) for n, o in enumerate(offsets)
    ]


def speed(folder: Path) -> None:
    houses = city()
    path = drawn.save_footprints(folder / "city.geojson", houses)
    start = time.perf_counter()
    footprints = Footprints(path)
    print(f"{len(houses):,} footprints load in {time.perf_counter() - start:.1f} s")

    def scene_at(east: float, north: float) -> Any:
        near = footprints.index.query(shapely.Point(drawn.position(east, north)[::-1]).buffer(5e-4))
        return drawn.StreetShot([houses[n] for n in near], (east, north)).scene()

    def matched(scene: Any) -> None:
        measure(scene, Given(footprints=footprints.for_photo(scene.camera.position, "")))

    scenes = [scene_at(40, 350 * street) for street in range(-10, 10)]  # none shares a footprint
    extra = seconds(matched, scenes) - seconds(measure, scenes)
    print(f"matching a photo in a new street takes {1000 * extra:.0f} ms")


def outcome(wall: Any, side: Any) -> str:
    if not wall.building:
        return "not matched"
    if wall.building == side.house.name and abs(turn(wall.azimuth - side.azimuth)) < 3:
        return "right"
    return "wrong, flagged" if "match is doubtful" in wall.check else "wrong, not flagged"


def is_accurate(wall: Any, side: Any) -> bool:
    return (
        abs(wall.width_m - side.width) < 0.5
        and abs(wall.height_m / side.house.height - 1) < 0.1
        and abs(wall.window_wall_ratio - side.ratio) < 0.05
    )


def accuracy(folder: Path, is_terraced: bool) -> None:
    """Of each photo's main wall. Each error has its full size, in a random direction."""
    random = np.random.default_rng(0)
    counts: dict[Any, Counter[str]] = {error: Counter() for error in ERRORS}
    for _ in range(STREETS):
        shot = drawn.random_street(random, is_terraced)
        footprints = Footprints(drawn.save_footprints(folder / "street.geojson", shot.houses))
        scene, (side, _) = shot.scene(), shot.walls[0]
        for (metres, degrees), count in counts.items():
            offset = metres * towards(random.uniform(0, 360))
            camera = replace(shot, error=(*offset, (degrees or 0) * random.choice([-1, 1]))).camera
            camera = replace(camera, heading=None) if degrees is None else camera
            given = Given(footprints=footprints.for_photo(camera.position, ""))
            wall = measure(replace(scene, camera=camera), given).walls[0].figures
            count[outcome(wall, side)] += 1
            if outcome(wall, side) == "right" and wall.size_from == "footprint":
                count.update(whole=1, accurate=int(is_accurate(wall, side)))
    print("terraced" if is_terraced else "detached")
    for error, count in counts.items():
        print(f"  {error}: {dict(sorted(count.items()))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        speed(Path(name))
        for is_terraced in (False, True):
            accuracy(Path(name), is_terraced)
