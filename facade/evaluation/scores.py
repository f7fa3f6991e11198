"""The one evaluator: compare each photo with its prediction, then sum up the comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facade.classes import painted, regrouped
from facade.evaluation.average_precision import average_precision, hidden_recall
from facade.evaluation.objects import Annotation, Objects
from facade.evaluation.pixels import confusion, pixel_scores
from facade.evaluation.tables import MEASURE_COLUMNS, WALL_COLUMNS
from facade.evaluation.walls import (
    Reported,
    WallComparison,
    compare_walls,
    hidden_scores,
    hidden_shares,
    wall_scores,
)
from facade.structures import VOID, Array, Prediction, Sample

CONFIDENT = 0.5  # the paper's threshold for turning instances into pixels
HIDDEN_SHARE = 0.2
FOR_EACH_SET = ("pixel_accuracy", "f1", "miou", *WALL_COLUMNS.values(), *MEASURE_COLUMNS.values())


@dataclass(frozen=True)
class Comparison:
    """All that the scores need of one photo. Small enough to send between processes."""

    dataset: str
    name: str
    objects: Objects | None
    regions: tuple[str, ...]
    confusion: Array
    window_pixels: tuple[int, int]  # right as window or not window, and labelled at all
    walls: WallComparison | None
    hidden: tuple[float, float] | None  # the true and the found share of wall 1


def compare(
    sample: Sample, prediction: Prediction, classes: Sequence[str], reported: Reported | None = None
) -> Comparison:
    """`classes` are the objects to score. What the photo's data set leaves unlabelled is not."""
    size, labelled = sample.size, sample.class_map.ids != VOID
    found, class_map, objects = prediction.instances, prediction.class_map, None
    if found is not None:
        found = found.named(*sample.labelled.intersection(classes))
        confident = found[found.scores > CONFIDENT]
        windows = confident.named("window").union(size)
        class_map = class_map or painted(confident, classes, size)
        judged = [
            2 * np.count_nonzero(labelled[m.slices] & m.bitmap) >= m.area for m in found.masks
        ]
        objects = Objects(
            size, _truth(sample, classes), found[np.array(judged, bool)].annotations(size)
        )
    assert class_map is not None
    if found is None:
        windows = class_map.where("window")

    right = (windows == sample.instances.named("window").union(size)) & labelled
    regions = sample.class_map.names if prediction.class_map else class_map.names
    true_map, found_map = (
        regrouped(m, regions, only=sample.labelled) for m in (sample.class_map, class_map)
    )
    np.copyto(found_map.ids, class_map.ids, where=found_map.ids == VOID)  # no such class: wrong
    counts = int(np.count_nonzero(right)), int(np.count_nonzero(labelled))
    has_windows = "window" in sample.labelled.intersection(classes)
    return Comparison(
        sample.dataset,
        sample.name,
        objects,
        regions,
        confusion(true_map, found_map),
        counts if has_windows else (0, 0),
        compare_walls(sample, prediction, reported),
        hidden_shares(sample, prediction),
    )


def _truth(sample: Sample, classes: Sequence[str]) -> list[Annotation]:
    """A window is hidden in part where the class map shows something else on it."""
    true, windows = sample.instances.named(*classes), sample.class_map.where("window", "blind")
    has_windows = "window" in sample.class_map.names
    annotations = true.annotations(sample.size)
    for item, mask in zip(annotations, true.masks, strict=True):
        if has_windows and item["label"] == "window":
            item["is_hidden"] = windows[mask.slices][mask.bitmap].mean() < 1 - HIDDEN_SHARE
    return annotations


def summarise(comparisons: Sequence[Comparison], classes: Sequence[str]) -> dict[str, float]:
    """Flat scores in fractions: `ap_mask`, `window/f1`, `cmp/pixel_accuracy` and their kin."""
    photos = sorted(comparisons, key=lambda photo: (photo.dataset, photo.name))  # order breaks ties
    scores = _scores(photos, classes, ("box", "mask"))
    scores |= hidden_recall([photo.objects for photo in photos if photo.objects])
    datasets = sorted({photo.dataset for photo in photos})
    for dataset in datasets:
        own = [photo for photo in photos if photo.dataset == dataset]
        part = _scores(own, classes, ("mask",)) if len(datasets) > 1 else scores
        scores = scores | {
            f"{dataset}/{key}": value
            for key, value in part.items()
            if key.endswith(("ap_mask", "ap50_mask")) or key in FOR_EACH_SET
        }
    return scores


def _scores(
    photos: Sequence[Comparison], classes: Sequence[str], kinds: Sequence[str]
) -> dict[str, float]:
    scores = pixel_scores([photo.confusion for photo in photos], photos[0].regions)
    scores |= wall_scores([photo.walls for photo in photos if photo.walls])
    scores |= hidden_scores([photo.hidden for photo in photos if photo.hidden])
    right, total = np.sum([photo.window_pixels for photo in photos], axis=0)
    if total:
        scores["pixel_accuracy"] = float(right / total)
    if objects := [photo.objects for photo in photos if photo.objects]:
        for kind in kinds:
            scores |= average_precision(objects, classes, kind)
    return scores
