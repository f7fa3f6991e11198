"""What each test photo adds to a run's main score, so that the photos can be resampled.

P photos, C classes, N detections.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import stdtrit

from facade.evaluation.average_precision import OVERLAPS, matches
from facade.evaluation.pixels import pixel_scores
from facade.evaluation.scores import Comparison
from facade.files import replacing
from facade.structures import Array

FILE_NAME = "photos.npz"
RECALLS = np.linspace(0, 1, 101)
RESAMPLES = 500


@dataclass(frozen=True, eq=False)
class PhotoScores:
    names: Array  # (P,)
    f1: Array  # (P,) NaN for a photo that is all void
    true_objects: Array  # (P, C)
    photo: Array  # (N,) surest detection first
    label: Array  # (N,)
    hits: Array  # (N, 10) whether it is right, at each of COCO's overlaps

    @classmethod
    def of(cls, comparisons: Sequence[Comparison], classes: Sequence[str]) -> PhotoScores:
        photos = sorted(comparisons, key=lambda photo: (photo.dataset, photo.name))
        objects = [photo.objects for photo in photos if photo.objects]
        found = [
            (n, classes.index(item["label"]), -item["score"])
            for n, o in enumerate(objects)
            for item in o.found
        ]
        photo, label, negated_score = np.reshape(found, (-1, 3)).T
        order = np.argsort(negated_score, kind="stable")
        hits = [np.zeros((0, len(OVERLAPS)), bool), *(matches(o, OVERLAPS) >= 0 for o in objects)]
        return cls(
            names=np.array([f"{photo.dataset}/{photo.name}" for photo in photos]),
            f1=np.array([pixel_scores([p.confusion], p.regions).get("f1", np.nan) for p in photos]),
            true_objects=np.array(
                [[sum(t["label"] == c for t in o.truth) for c in classes] for o in objects]
            ),
            photo=photo[order].astype(int),
            label=label[order].astype(int),
            hits=np.concatenate(hits)[order],
        )

    def save(self, folder: Path) -> None:
        with replacing(folder / FILE_NAME) as partial:
            np.savez_compressed(partial, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> PhotoScores:
        with np.load(folder / FILE_NAME) as arrays:
            return cls(**arrays)

    def score(self, counts: Array) -> float:
        """Mask AP or, for a model without objects, F1, with each photo counted so many times."""
        if not self.true_objects.size:
            counts = counts * np.isfinite(self.f1)
            return float(np.nan_to_num(self.f1) @ counts / counts.sum()) if counts.any() else np.nan
        totals = counts @ self.true_objects
        scores = [self._ap(counts, label, total) for label, total in enumerate(totals) if total]
        return float(np.mean(scores)) if scores else np.nan

    def _ap(self, counts: Array, label: int, total: int) -> float:
        drawn = (self.label == label) & (counts[self.photo] > 0)
        weights = counts[self.photo[drawn]]
        right = np.cumsum(self.hits[drawn].T * weights, axis=1)
        precision = right / np.cumsum(weights)
        best_from_here = np.fliplr(np.maximum.accumulate(np.fliplr(precision), axis=1))
        curves = zip(np.pad(best_from_here, ((0, 0), (0, 1))), right / total, strict=True)
        return float(np.mean([best[np.searchsorted(recall, RECALLS)] for best, recall in curves]))


def difference_interval(
    runs: Sequence[PhotoScores], baseline: Sequence[PhotoScores]
) -> tuple[float, float] | None:
    """95% of the difference between two means over runs, for other test photos and other seeds.

    Both sides see the same draw of photos. None if they were not scored on the same photos.
    """
    names, others = (
        np.unique(np.concatenate([run.names for run in side])) for side in (runs, baseline)
    )
    if not np.array_equal(names, others):
        return None
    chances = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), chances, RESAMPLES)

    def means(side: Sequence[PhotoScores]) -> Array:
        scores = [
            [run.score(counts) for counts in draws[:, np.searchsorted(names, run.names)]]
            for run in side
        ]
        return np.ma.masked_invalid(scores).mean(0).filled(np.nan)

    low, middle, high = np.nanquantile(means(runs) - means(baseline), [0.025, 0.5, 0.975])
    seeds = _reach_of_seeds(runs, baseline)
    below, above = np.hypot([middle - low, high - middle], seeds)
    return float(middle - below), float(middle + above)


def _reach_of_seeds(*sides: Sequence[PhotoScores]) -> float:
    """Half of Welch's 95% interval. Runs on the same photos are seeds; the others are folds."""
    variances, freedoms = [], []
    for side in sides:
        folds = defaultdict(list)
        for run in side:
            folds[tuple(run.names)].append(run.score(np.ones(len(run.names), int)))
        for scores in (scores for scores in folds.values() if len(scores) > 1):
            variances.append(np.var(scores, ddof=1) * len(scores) / len(side) ** 2)
            freedoms.append(len(scores) - 1)
    if not (total := sum(variances)):
        return 0
    freedom = total**2 / np.sum(np.square(variances) / freedoms)
    return float(stdtrit(freedom, 0.975) * np.sqrt(total))
