import numpy as np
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


def test_labels_follow_the_photo_through_perspective_and_stretch():
    for sample in draws(0, 0, crop=96, zoom=(1, 2), stretch=True, perspective=1.0):
        windows = sample.instances.named("window").union(sample.size)
        assert sample.size == (96, 96)
        assert np.mean(windows == sample.class_map.where("window")) > 0.98


def test_border_reach_shows_the_rim_more_often_and_nothing_beyond_it():
    sample, rng = wall([(0, 250, 256, 256)], (256, 256)), np.random.default_rng(0)

    def share_with_rim(reach):
        augment = Augmentation(crop=64, border_reach=reach)
        crops = [augment(sample, Resizing(256, "mean"), rng) for _ in range(200)]
        assert all(VOID not in crop.class_map.ids for crop in crops)
        return np.mean([len(crop.instances) for crop in crops])

    assert share_with_rim(0) < 0.07 < 0.1 < share_with_rim(0.5)
