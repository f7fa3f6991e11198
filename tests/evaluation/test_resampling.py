import numpy as np
import pytest
from helpers import boxes_as_instances, grid, wall

from facade.evaluation.resampling import PhotoScores, difference_interval
from facade.evaluation.scores import compare, summarise
from facade.structures import Prediction


def comparisons(error, seed, photos=8):
    rng, boxes = np.random.default_rng(seed), np.array(grid(3, 5))
    return [
        compare(
            wall(boxes, name=str(number)),
            Prediction(
                boxes_as_instances(
                    boxes + rng.normal(0, error, boxes.shape), (128, 160), scores=rng.random(15)
                )
            ),
            ["window"],
        )
        for number in range(photos)
    ]


def run(error, seed, photos=8):
    return [PhotoScores.of(comparisons(error, seed, photos), ["window"])]


@pytest.mark.parametrize("seed", range(3))
def test_a_resample_scores_as_its_photos_would(seed):
    photos, counts = comparisons(1.5, seed), np.random.default_rng(seed).integers(0, 3, 8)
    repeated = [photo for photo, count in zip(photos, counts, strict=True) for _ in range(count)]
    expected = summarise(repeated, ["window"])["ap_mask"]
    assert PhotoScores.of(photos, ["window"]).score(counts) == pytest.approx(expected, abs=1e-3)


def test_the_interval_tells_a_real_gain_from_noise():
    assert difference_interval(run(0.5, 0), run(2, 1))[0] > 0
    low, high = difference_interval(run(1, 0), run(1, 1))
    assert low < 0 < high
    assert difference_interval(run(1, 0), run(1, 0, photos=7)) is None


def test_seeds_that_disagree_widen_the_interval_to_welchs():
    steady, unsteady = run(1, 0) * 3, [*run(0.4, 0), *run(1, 0), *run(1.6, 0)]
    scores = [each.score(np.ones(8, int)) for each in unsteady]
    low, high = difference_interval(unsteady, steady)
    assert (high - low) / 2 == pytest.approx(4.303 * np.std(scores, ddof=1) / 3**0.5, rel=0.02)


def test_recall_of_hidden_windows_counts_only_those_that_something_covers():
    boxes = grid(1, 4)
    sample = wall(boxes)
    sample.class_map.ids[20:, :60] = 1  # a balcony before the first two
    found = Prediction(boxes_as_instances(boxes[1:], (128, 160)))
    assert summarise([compare(sample, found, ["window"])], ["window"])["ar_hidden"] == 0.5
    assert "ar_hidden" not in summarise([compare(wall(boxes), found, ["window"])], ["window"])
