import numpy as np
import pytest
from helpers import boxes_as_instances, grid
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from facade.evaluation.average_precision import (
    average_precision,
    best_threshold,
    matches,
)
from facade.evaluation.objects import Objects
from facade.structures import Size

SIZE, CLASSES = Size(500, 500), ["window", "door"]


def photo(truth, found):
    return Objects(SIZE, truth.annotations(SIZE), found.annotations(SIZE))


def random_photo(rng):
    count = rng.integers(1, 130)
    corners = rng.uniform(0, 350, (count, 2))
    boxes = np.hstack([corners, corners + rng.uniform(12, 140, (count, 2))])
    labels = rng.choice(CLASSES, count, p=[0.95, 0.05]).tolist()
    found = boxes_as_instances(
        boxes + rng.normal(0, 1.5, boxes.shape), SIZE, labels, rng.random(count).round(2)
    )
    return photo(boxes_as_instances(boxes, SIZE, labels)[::2], found)


def by_pycocotools(photos, kind):
    def rows(side, *keys):
        return [
            {"image_id": n, "category_id": CLASSES.index(item["label"]) + 1}
            | {k: item[k] for k in keys}
            for n, one in enumerate(photos)
            for item in getattr(one, side)
        ]

    truth, shape = COCO(), "bbox" if kind == "box" else "segmentation"
    truth.dataset = {
        "info": {},
        "images": [{"id": n} | SIZE._asdict() for n in range(len(photos))],
        "categories": [{"id": 1}, {"id": 2}],
        "annotations": [
            row | {"id": n + 1, "iscrowd": 0} for n, row in enumerate(rows("truth", shape, "area"))
        ],
    }
    truth.createIndex()
    evaluation = COCOeval(truth, truth.loadRes(rows("found", shape, "score")), shape[:4])
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation.stats[:6]


@pytest.mark.parametrize("kind", ["box", "mask"])
@settings(max_examples=6)
@given(seed=st.integers(0, 1000))
def test_capped_scores_equal_pycocotools(kind, seed):
    rng = np.random.default_rng(seed)
    photos = [random_photo(rng) for _ in range(3)]
    scores = average_precision(photos, CLASSES, kind)
    ours = [scores.get(f"ap{key}_{kind}_100", -1) for key in ("", "50", "75", "s", "m", "l")]
    assert ours == pytest.approx(by_pycocotools(photos, kind), abs=1e-6)


@pytest.mark.parametrize("kind", ["box", "mask"])
def test_equal_scores_keep_their_order_across_the_parts_of_a_photo(kind):
    boxes = grid(9, 10)
    truth = boxes_as_instances(boxes[:60], SIZE)
    crowded = photo(truth, boxes_as_instances(boxes[::-1], SIZE))
    assert len(crowded.parts) > 1
    ours = average_precision([crowded], CLASSES, kind)[f"ap_{kind}_100"]
    assert ours == pytest.approx(by_pycocotools([crowded], kind)[0])


@pytest.mark.parametrize(("boxes", "capped"), [(grid(10, 15), 0.663), (grid(1, 1), 1)])
def test_exact_predictions_score_one_however_many(boxes, capped):
    windows = boxes_as_instances(boxes, SIZE)
    scores = average_precision([photo(windows, windows)], CLASSES, "mask")
    assert scores["ap_mask"] == pytest.approx(1)
    assert scores["ap_mask_100"] == pytest.approx(capped, abs=1e-3)


def test_no_prediction_scores_zero():
    windows = boxes_as_instances(grid(10, 15), SIZE)
    assert average_precision([photo(windows, windows[:0])], CLASSES, "mask")["ap_mask"] == 0
    assert best_threshold([photo(windows, windows[:0])]) is None


def test_the_best_threshold_keeps_the_true_and_drops_the_doubled():
    boxes = grid(1, 3)
    found = boxes_as_instances([*boxes, *boxes], SIZE, scores=[0.9, 0.6, 0.4, 0.3, 0.2, 0.1])
    assert best_threshold([photo(boxes_as_instances(boxes, SIZE), found)]) == 0.4


@pytest.mark.parametrize("seed", range(3))
def test_a_crowded_photo_scores_the_same_in_parts(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    boxes = np.array(grid(11, 15), float)
    guesses = np.vstack([boxes, boxes[::3], [(0, 0, 500, 500)]])
    guesses += rng.normal(0, 2, guesses.shape)
    sides = (
        boxes_as_instances(boxes, SIZE),
        boxes_as_instances(guesses, SIZE, scores=rng.random(221)),
    )

    def scored(part):
        monkeypatch.setattr("facade.evaluation.objects.PART", part)
        crowded = photo(*sides)
        scores = [average_precision([crowded], CLASSES, kind) for kind in ("box", "mask")]
        return len(crowded.parts), scores, matches(crowded, [0.5, 0.75]).tolist()

    (many, *in_parts), (one, *whole) = scored(20), scored(1000)
    assert many > 15 and one == 1 and in_parts == whole
