"""COCO's average precision, with and without its cap of 100 detections a photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster
from pycocotools import mask as coco_mask

from facade.coco import coco_lists
from facade.structures import Array, Size

Annotation = dict[str, Any]
IOU_TYPES = {"box": "bbox", "mask": "segm"}


@dataclass(frozen=True)
class Objects:
    """One photo's true and found objects, run-length coded."""

    size: Size
    truth: list[Annotation]
    found: list[Annotation]


def average_precision(
    photos: Sequence[Objects], classes: Sequence[str], kind: str
) -> dict[str, float]:
    """AP of boxes or of masks. A figure that has no true object to go on is left out."""
    truth = _as_coco(photos, [photo.truth for photo in photos], classes, box_areas=False)
    found = _as_coco(photos, [photo.found for photo in photos], classes, box_areas=kind == "box")
    evaluation = COCOeval_faster(truth, found, IOU_TYPES[kind], print_function=lambda *_: None)
    evaluation.params.maxDets = [100, max(101, *(len(photo.found) for photo in photos))]
    evaluation.evaluate()
    evaluation.accumulate()
    capped, whole = np.moveaxis(evaluation.eval["precision"], -1, 0)  # (IoU, recall, class, area)

    cells: dict[str, Array] = {}
    for suffix, precision in (("", whole), ("_100", capped)):
        cells[f"ap_{kind}{suffix}"] = precision[..., 0]
        cells[f"ap50_{kind}{suffix}"] = precision[0, ..., 0]
        cells[f"ap75_{kind}{suffix}"] = precision[5, ..., 0]
        for area, letter in enumerate("sml", start=1):
            cells[f"ap{letter}_{kind}{suffix}"] = precision[..., area]
    for index, name in enumerate(classes):
        cells[f"{name}/ap_{kind}"] = whole[:, :, index, 0]
        cells[f"{name}/ap50_{kind}"] = whole[0, :, index, 0]
    return {key: float(cell[cell >= 0].mean()) for key, cell in cells.items() if (cell >= 0).any()}


def _as_coco(
    photos: Sequence[Objects],
    objects: list[list[Annotation]],
    classes: Sequence[str],
    box_areas: bool,
) -> COCO:
    if box_areas:
        objects = [
            [item | {"area": item["bbox"][2] * item["bbox"][3]} for item in items]
            for items in objects
        ]
    lists = coco_lists(classes, (photo.size._asdict() for photo in photos), objects)
    return COCO({key: list(items) for key, items in lists.items()})


def matches(photo: Objects, levels: Sequence[float] | Array) -> Array:
    """For each found object and each level of mask overlap, the true one that it takes, or -1."""
    matched = np.full((len(photo.found), len(levels)), -1)
    if not (photo.found and photo.truth):
        return matched
    found, truth = ([item["segmentation"] for item in side] for side in (photo.found, photo.truth))
    overlaps = coco_mask.iou(found, truth, [0] * len(truth))
    overlaps *= np.array([[f["label"]] for f in photo.found]) == [t["label"] for t in photo.truth]
    free = np.ones((len(levels), len(truth)), bool)
    for index in np.argsort([-item["score"] for item in photo.found], kind="stable"):
        offered = overlaps[index] * free
        reached = offered.max(1) >= levels
        matched[index, reached] = offered.argmax(1)[reached]
        free[reached, matched[index, reached]] = False
    return matched


def best_threshold(photos: Sequence[Objects]) -> float | None:
    """The score from which detections give the best F1, if any detection is right."""
    scores = np.array([item["score"] for photo in photos for item in photo.found])
    order = np.argsort(-scores)
    right = np.cumsum(np.concatenate([matches(photo, [0.5])[:, 0] >= 0 for photo in photos])[order])
    if not right.any():
        return None
    f1 = 2 * right / (np.arange(1, len(right) + 1) + sum(len(photo.truth) for photo in photos))
    return float(scores[order[f1.argmax()]])
