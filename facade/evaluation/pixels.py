"""Scores of class maps, as the patch ConvNet's paper defines them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torchmetrics.functional.classification import multiclass_confusion_matrix

from facade.structures import VOID, Array, ClassMap

BLOCK = 250_000  # pixels; counting takes 40 bytes for each


def confusion(truth: ClassMap, found: ClassMap) -> Array:
    """Pixel counts, with a row for each true class. Void is not counted."""
    blocks = (torch.tensor(each.ids).flatten().split(BLOCK) for each in (found, truth))
    count = partial(multiclass_confusion_matrix, ignore_index=VOID, validate_args=False)
    matrices = [count(ours, theirs, len(truth.names)) for ours, theirs in zip(*blocks, strict=True)]
    return torch.stack(matrices).sum(0).numpy()


def pixel_scores(confusions: Sequence[Array], names: Sequence[str]) -> dict[str, float]:
    """Accuracy, precision, recall and F1 are means over photos; IoU is pooled over pixels.

    A class's own row counts the photos that hold it. "All", the keys with no class, weights
    the classes by their true pixels, and takes F1 from that precision and recall.
    """
    counts = np.array([matrix for matrix in confusions if matrix.any()], float)
    if not len(counts):
        return {}
    right, true, found = counts.diagonal(axis1=1, axis2=2), counts.sum(2), counts.sum(1)
    total = true.sum(1, keepdims=True)
    each = {
        "accuracy": 1 - (true + found - 2 * right) / total,
        "precision": right / np.maximum(found, 1),
        "recall": right / np.maximum(true, 1),
    }
    overall = {key: (values * true / total).sum(1) for key, values in each.items()}
    for table in (each, overall):
        precision, recall = table["precision"], table["recall"]
        table["f1"] = 2 * precision * recall / np.maximum(precision + recall, 1e-12)

    union = (true + found - right).sum(0)
    iou = right.sum(0) / np.maximum(union, 1)
    scores = {key: values.mean() for key, values in overall.items()}
    scores |= {"f1_deviation": overall["f1"].std(), "miou": iou[union > 0].mean()}
    for index in np.flatnonzero(true.any(0)).tolist():
        present = true[:, index] > 0
        scores |= {f"{names[index]}/{k}": v[present, index].mean() for k, v in each.items()}
        scores[f"{names[index]}/iou"] = iou[index]
    return {key: float(value) for key, value in scores.items()}
