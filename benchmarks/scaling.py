"""Time for ten times the pixels and ten times the windows, in Python: `scaling.py`."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from timing import cmp_photos, mosaic, seconds

import facade
from facade.evaluation.scores import compare, summarise
from facade.images import resize
from facade.measure.scene import predicted_scene
from facade.measure.walls import measure, measure_prediction
from facade.results.pictures import overlay
from facade.structures import ClassMap, Instances, Mask, Prediction, Sample, Size, Wall, box_corners
from facade.survey.predictor import Predictor


def tower(rows: int, columns: int) -> Sample:
    """A drawn wall with a grid of windows."""
    size, names = Size(60 * rows, 50 * columns), ("other", "facade", "window")
    corners = itertools.product(range(12, size.width, 50), range(10, size.height, 60))
    masks = [Mask.from_box((x, y, x + 26, y + 38), size) for x, y in corners]
    windows = Instances.from_masks(masks, ["window"] * len(masks))
    ids = 1 + windows.union(size).astype(np.uint8)
    image = np.dstack([(370 - 170 * ids.astype(int)).astype(np.uint8)] * 3)
    return Sample("", "drawn", image, windows, ClassMap(ids, names), frozenset(names))


def measure_and_draw(s: Sample) -> None:
    wall = Wall(box_corners(np.array([0, 0, s.size.width, s.size.height], float)))
    scene = predicted_scene(Prediction(s.instances, walls=[wall]), s.image)
    overlay(s.image, scene, measure(scene))


def score(s: Sample) -> None:
    summarise([compare(s, Prediction(s.instances, s.class_map), ["window"])], ["window"])


def growth(what: str, run: Callable[[Any], object], small: object, large: object) -> None:
    short, long = seconds(run, [small] * 3), seconds(run, [large])
    print(f"{what}: {short:.2f} s, then {long:.2f} s, {long / short:.1f} times as long")


def measuring_seconds(predictor: Predictor) -> float:
    photos = cmp_photos(Size(800, 1067), every=20)
    found = [(predictor.find(photo), photo) for photo in photos]
    return seconds(lambda pair: measure_prediction(*pair), found)


def main() -> None:
    predictor, photos = facade.load(), cmp_photos(Size(600, 800), every=3)
    sizes = Size(949, 1265), Size(3000, 4000)
    growth("one facade, 1.2 and 12 megapixels", predictor, *(resize(photos[0], s) for s in sizes))
    growth("mosaics of 6 and 60 facades", predictor, mosaic(photos, 2, 3), mosaic(photos, 6, 10))
    print(f"measuring an 800 x 1067 photo: {1000 * measuring_seconds(predictor):.1f} ms")
    towers = tower(10, 10), tower(40, 25)
    growth("measuring and drawing 100 and 1,000 windows", measure_and_draw, *towers)
    growth("scoring 100 and 1,000 windows", score, *towers)


if __name__ == "__main__":
    main()
