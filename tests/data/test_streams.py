import numpy as np
import pytest
from helpers import wall
from torch.utils.data import DataLoader

from facade.data.streams import TrainingStream
from facade.data.synthetic import synthetic_records
from facade.data.transforms import Augmentation
from facade.images import Resizing
from facade.structures import VOID


def draws(seed, workers, **options):
    """Eight draws of two photos: four epochs."""
    augmentation = Augmentation(**{"crop": None, "colour": 1.0} | options)
    stream = TrainingStream(synthetic_records()[:2], augmentation, Resizing(128, "mean"), seed)
    loader = DataLoader(stream, sampler=range(8), num_workers=workers, collate_fn=list)
    return [sample for (sample,) in loader]


def pixels(samples):
    return [sample.image.tobytes() for sample in samples]


def test_draws_differ_across_workers_and_epochs_and_a_seed_repeats_them():
    first = pixels(draws(seed=0, workers=2))
    assert len(set(first)) > 6  # by chance, a draw may leave its photo as it is
    assert first == pixels(draws(seed=0, workers=0))
    assert first != pixels(draws(seed=1, workers=0))


@pytest.mark.parametrize(
    "options", [{}, {"zoom": (1, 2), "stretch": True, "perspective": 1.0}], ids=["plain", "warped"]
)
def test_labels_lie_on_the_photos_pixels_mirrored_or_not(options):
    sample, rng = wall([(14, 30, 50, 100)], (128, 128)), np.random.default_rng(0)
    augment, on_the_left = Augmentation(crop=128, **options), set()
    for _ in range(12):
        view = augment(sample, Resizing(128, "mean"), rng)
        dark = view.image[..., 0] < 100
        for labelled in (view.instances.union(view.size), view.class_map.where("window")):
            assert (labelled & dark).sum() > 0.9 * (labelled | dark).sum()
        rows, columns = np.nonzero(dark)
        box = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
        assert np.allclose(view.instances.boxes, [box], atol=3)
        on_the_left.add(columns.mean() < 64)
    assert on_the_left == {True, False}


def test_border_reach_shows_the_rim_more_often_and_nothing_beyond_it():
    sample, rng = wall([(0, 250, 256, 256)], (256, 256)), np.random.default_rng(0)

    def share_with_rim(reach):
        augment = Augmentation(crop=64, border_reach=reach)
        crops = [augment(sample, Resizing(256, "mean"), rng) for _ in range(200)]
        assert all(VOID not in crop.class_map.ids for crop in crops)
        return np.mean([len(crop.instances) for crop in crops])

    assert share_with_rim(0) < 0.07 < 0.1 < share_with_rim(0.5)
