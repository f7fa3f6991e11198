from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import grid, untrained, wall

from facade.batches import collate
from facade.models.transfer import transfer
from facade.models.weights import load_weights, save_weights
from facade.structures import VOID, ClassMap

TWO_CLASSES = "data.classes=[window,door]"
pytestmark = pytest.mark.parametrize("name", ["deepwindows", "mask_rcnn", "patch_convnet", "dense"])


def losses(name, samples):
    network = untrained(f"model={name}", TWO_CLASSES).network.train()
    return network, network.batch_losses(collate(samples, ["window", "door"]))


def size_for(name):
    return (131, 131) if name == "patch_convnet" else (96, 128)


@pytest.mark.parametrize("boxes", [grid(2, 3), []], ids=["windows", "bare wall"])
def test_every_weight_gets_a_finite_gradient(name, boxes):
    """A weight left out on one process would stall the others."""
    network, parts = losses(name, [wall(boxes, size_for(name))] * 2)
    sum(parts.values()).backward()
    assert all(loss.isfinite() for loss in parts.values())
    assert not [
        n for n, p in network.named_parameters() if p.grad is None or not p.grad.isfinite().all()
    ]


def test_it_trains_in_mixed_precision(name):
    with torch.autocast("cpu", torch.bfloat16):
        _, parts = losses(
            name, [wall(grid(1, 2), size_for(name) if name == "patch_convnet" else (64, 64))]
        )
    assert all(loss.isfinite() and loss.dtype == torch.float32 for loss in parts.values())


def test_void_teaches_nothing(name):
    sample = wall([], size_for(name))
    void = ClassMap(np.full(sample.size, VOID, np.uint8), sample.class_map.names)
    assert sum(losses(name, [replace(sample, class_map=void)])[1].values()) == 0


def test_a_box_teaches_no_mask(name):
    sample = replace(wall([(0, 0, 131, 131)], size_for(name)), has_outlines=False)
    _, parts = losses(name, [sample])
    assert parts.get("mask", 0) == parts.get("region", 0) == 0
    assert name == "patch_convnet" or parts["box"] > 0


def test_an_unlabelled_class_is_not_taught_as_background(name):
    sample = wall(grid(2, 3), size_for(name), labelled=("other", "facade", "window"))
    network, parts = losses(name, [sample])
    sum(parts.values()).backward()
    for layer, classes in network.output_layers().items():
        pulls = dict(
            zip(classes, network.get_submodule(layer).bias.grad.chunk(len(classes)), strict=True)
        )
        if "facade" in classes:  # in a class map, a door is as good an answer as a wall
            assert pulls["door"].sum() < 0 < pulls["other"].sum()
        else:
            assert not pulls["door"].any() and pulls["window"].any()


@pytest.mark.parametrize("size", [(1, 1), (37, 211)])
def test_saved_weights_predict_the_same_on_any_size(name, size, tmp_path):
    model = untrained(f"model={name}", TWO_CLASSES, "resizing.side=96")
    model.network.eval()
    save_weights(model, tmp_path / "model.safetensors")
    photo = np.random.default_rng(0).integers(0, 255, (*size, 3), np.uint8)
    loaded = load_weights(tmp_path)
    ours, theirs = model.predict(photo), loaded.predict(photo)
    assert loaded.description == model.description
    if ours.class_map:
        assert ours.class_map.ids.shape == size
        assert np.array_equal(ours.class_map.ids, theirs.class_map.ids)
    if ours.instances is not None:
        assert np.array_equal(ours.instances.boxes, theirs.instances.boxes)
        assert ours.instances.union(size).shape == size


def test_a_minimum_score_changes_none_of_the_objects_above_it(name):
    if name == "patch_convnet":
        pytest.skip("it gives no scores")
    model = load_weights("shipped") if name == "dense" else untrained(f"model={name}")
    model.network.eval()
    photo = wall(grid(2, 3), (96, 128)).image
    everything = model.predict(photo, 1.5).instances
    level = float(np.median(everything.scores))
    some, wanted = (
        model.predict(photo, 1.5, level).instances,
        everything[everything.scores >= level],
    )
    assert 0 < len(some) < len(everything)
    assert np.array_equal(some.boxes, wanted.boxes)
    assert np.array_equal(some.union((96, 128)), wanted.union((96, 128)))


def test_transfer_matches_classes_by_name(name):
    source = untrained(f"model={name}", TWO_CLASSES)
    with torch.no_grad():
        for parameter in source.network.parameters():
            parameter.normal_()
    target = untrained(
        f"model={name}", "data.classes=[shop,door]", "data.regions=[door,shop,other]"
    )
    transfer(source, target)
    assert torch.equal(next(source.network.parameters()), next(target.network.parameters()))
    for layer in target.network.output_layers():
        old, new = (
            dict(zip(names, network.get_submodule(layer).weight.chunk(len(names)), strict=True))
            for network in (source.network, target.network)
            for names in [network.output_layers()[layer]]
        )
        assert torch.equal(old["door"], new["door"])
        assert not any(torch.equal(new["shop"], rows) for rows in old.values())
