"""What a network that also sees the whole photo is shown."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import grid, wall

from facade.batches import collate
from facade.data.overlap import without_overlap
from facade.data.readers.record import Record
from facade.data.restaging import reframed, with_occluder
from facade.data.streams import TrainingStream
from facade.data.synthetic import synthetic_records
from facade.data.transforms import Augmentation
from facade.images import Resizing
from facade.models.dense.context import under
from facade.structures import VOID, Wall, box_corners

AUGMENT = Augmentation(90, zoom=(0.8, 1.2), perspective=0.5, variations=6, occluders=0.5)


def stream(seed=0, **options):
    return TrainingStream(
        synthetic_records()[:2], AUGMENT, Resizing(224, "mean"), seed, 224, **options
    )


def test_the_overview_under_a_crop_shows_what_the_crop_does():
    draws = stream()
    batch = collate([draws[n] for n in range(12)], ["window", "door", "balcony"], multiple=32)
    laid = under(batch.overviews.images.float(), (96, 96), batch.overviews.placements)
    errors = (laid - batch.images).abs().mean(1)
    in_photo = batch.class_maps != VOID
    assert max(error[inside].mean() for error, inside in zip(errors, in_photo, strict=True)) < 7


def test_walls_and_what_hides_them_lie_on_the_overviews_pixels():
    draws = stream()
    overviews = collate([draws[n] for n in range(12)], ["window", "door", "balcony"]).overviews
    red, green, blue = overviews.images.float().unbind(1)
    is_leaf = (green > 1.5 * red) & (green > 1.5 * blue)
    assert is_leaf[overviews.hidden == 1].float().mean() > 0.8
    assert is_leaf[overviews.hidden == 0].float().mean() < 0.02
    is_glass = (overviews.images.amax(1) < 55) & (overviews.hidden == 0)
    for glass, walls in zip(is_glass, overviews.walls, strict=True):
        assert not (glass & ~walls.masks.any(0)).sum() > 0.02 * glass.sum()


def test_each_photo_has_so_many_overviews_whatever_the_seed():
    first, second = (
        {draws[n].overview.image.tobytes() for n in range(24)} for draws in (stream(0), stream(1))
    )
    assert first == second and len(first) == 2 * AUGMENT.variations


def test_a_new_frame_keeps_the_storeys_in_view_and_drops_a_sliver():
    tall = Wall(box_corners(np.array([20.0, 0, 140, 128])), storeys=8)
    sliver = Wall(box_corners(np.array([158.0, 0, 160, 60])), storeys=2)
    sample, rng = replace(wall([]), walls=[tall, sliver]), np.random.default_rng(0)
    for view in (reframed(sample, rng) for _ in range(20)):
        (seen,) = view.walls
        assert seen.storeys is None or seen.storeys == pytest.approx(view.size.height / 16, rel=0.1)


def test_a_pasted_tree_hides_the_windows_behind_it():
    sample = wall(grid(3, 5))
    sample = replace(sample, hidden=np.zeros(sample.size, np.uint8))
    donor = replace(sample, image=np.full_like(sample.image, 77), hidden=sample.hidden + 1)
    pasted = with_occluder(sample, donor, np.random.default_rng(0))
    tree = pasted.image[..., 0] == 77
    assert tree.any() and np.array_equal(pasted.hidden == 1, tree)
    windows = sample.instances.union(sample.size)
    assert np.array_equal(pasted.instances.union(sample.size), windows & ~tree)


def test_a_sets_weight_says_how_often_it_is_drawn():
    records = [Record(f"{g}{n}", g, lambda g=g: wall([], name=g)) for g in "abc" for n in range(4)]
    weights = {"a": 2, "b": 0}
    draws = TrainingStream(records, Augmentation(32), Resizing(64, "mean"), 0, weights=weights)
    assert sorted(draws[n].name for n in range(12)) == ["a"] * 8 + ["c"] * 4


def test_a_photo_in_two_sets_is_trained_on_once_with_both_labels_and_never_if_held_out():
    doors = replace(wall([(5, 5, 20, 40)], labels=["door"], labelled=["door"]), walls=[])
    windows = wall([(50, 5, 70, 40)], labelled=["window"])
    first = [Record(name, "first", lambda: doors, photo=Path(name)) for name in "ab"]
    second = [Record(name, "second", lambda: windows, photo=Path(name)) for name in "ab"]
    parts = without_overlap({"train": [*first, second[0]], "val": [], "test": second[1:]})
    (sample,) = (record.load() for record in parts["train"])
    assert sample.instances.labels.tolist() == ["door", "window"] and sample.walls == []
    assert np.array_equal(sample.class_map.where("window"), windows.class_map.where("window"))
