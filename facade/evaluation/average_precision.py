"""COCO's average precision, with and without its cap of 100 detections a photo."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from faster_coco_eval import COCO, COCOeval_faster
from pycocotools import mask as coco_mask

from facade.coco import coco_lists
from facade.evaluation.objects import Annotation, Objects
from facade.structures import Array

CAP = 100
OVERLAPS = np.linspace(0.5, 0.95, 10)
IOU_TYPES = {"box": "bbox", "mask": "segm"}


def average_precision(
    photos: Sequence[Objects], classes: Sequence[str], kind: str
) -> dict[str, float]:
    """AP of boxes or of masks. A figure that has no true object to go on is left out."""
    parts = [part for photo in _without_ties(photos) for part in photo.parts]
    capped = whole = _precision(parts, classes, kind)
    if any(len(photo.found) > CAP for photo in photos):
        capped = _precision([photo.surest(CAP) for photo in photos], classes, kind)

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


def _without_ties(photos: Sequence[Objects]) -> list[Objects]:
    """Ranks for scores. COCO takes equal scores in their order, which parts would not keep."""
    order = np.argsort([-item["score"] for photo in photos for item in photo.found], kind="stable")
    ranks = iter(np.argsort(order).tolist())
    return [
        replace(photo, found=[item | {"score": len(order) - next(ranks)} for item in photo.found])
        for photo in photos
    ]


def _precision(photos: Sequence[Objects], classes: Sequence[str], kind: str) -> Array:
    """(IoU, recall, class, area), and -1 where there is no true object."""
    truth = _as_coco(photos, [photo.truth for photo in photos], classes, box_areas=False)
    found = _as_coco(photos, [photo.found for photo in photos], classes, box_areas=kind == "box")
    evaluation = COCOeval_faster(truth, found, IOU_TYPES[kind], print_function=lambda *_: None)
    evaluation.params.maxDets = [max(1, *(len(photo.found) for photo in photos))]
    evaluation.evaluate()
    evaluation.accumulate()
    return evaluation.eval["precision"][..., 0]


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
    for (truth, found), part in zip(photo.groups, photo.parts, strict=True):
        matched[found] = np.append(truth, -1)[_matches(part, levels)]
    return matched


def hidden_recall(photos: Sequence[Objects]) -> dict[str, float]:
    """The share of partly hidden objects that are found, as a mean over COCO's overlaps."""
    taken, total = 0, 0
    for photo in photos:
        if hidden := [number for number, item in enumerate(photo.truth) if item.get("is_hidden")]:
            taken += int(np.isin(matches(photo, OVERLAPS), hidden).sum())
            total += len(hidden) * len(OVERLAPS)
    return {"ar_hidden": taken / total} if total else {}


def _matches(photo: Objects, levels: Sequence[float] | Array) -> Array:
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
