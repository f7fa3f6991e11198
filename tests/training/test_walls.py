"""The wall finder, through `train()`, on drawn photos."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch
from helpers import facade, untrained, write_coco
from safetensors.torch import load_file

from facade.models.backbone import create_backbone
from facade.models.walls.dinov2 import weights_file
from facade.models.weights import load_weights, save_weights
from facade.training.config import RunConfig, checked, composed
from facade.training.run import train
from facade.training.start import starting_model

CONF = Path(__file__).parents[2] / "conf"
SMALL = [
    *("model=dense", "model.backbone=test_resnet", "pretrained=false", "trainer.accelerator=cpu"),
    *("resizing.side=64", "augment.crop=32"),
]
FINDER = ["overview=light", "model.overview={side:112,blocks:[1],wall_width:32}"]


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finder")
    options = ["learn=[walls]", "data.limit=12", "schedule.batch_size=2", "trainer.max_steps=80"]
    return folder, train(composed(*SMALL, *FINDER, *options, "trainer.limit_val_batches=1"), folder)


def test_it_learns_drawn_walls(finder):
    _, scores = finder
    assert scores["test/wall_iou"] > 0.75


@pytest.mark.parametrize(
    ("names", "changed"),
    [
        (["window"], {"head"}),
        (["wall"], {"walls"}),
        (["wall", "window"], {"walls", "head"}),
    ],
)
def test_fine_tuning_changes_only_what_is_labelled(finder, names, changed):
    folder, _ = finder
    categories = [{"id": number, "name": name} for number, name in enumerate(names)]
    shapes = [{"bbox": [5, 5, 30, 20], "category_id": number} for number in range(len(names))]
    write_coco(Path("mine"), shapes, categories=categories)
    data = ["data=custom", "data.root=mine", f"init_from={folder}", "hydra.run.dir=run"]
    assert facade("train", *SMALL, "trainer.max_steps=2", *data) == 0
    before, after = (load_file(Path(run, "model.safetensors")) for run in (folder, "run"))
    moved = {key.split(".")[0] for key in before if not torch.equal(before[key], after[key])}
    assert moved & {"head", "walls", "encoder"} == changed
    assert load_weights("run").description.classes == ["window"]
    assert facade("train", "resume=run", "trainer.max_steps=3") == 0


def test_the_threshold_of_init_from_holds_until_a_val_chooses_another():
    source = untrained(*SMALL)
    source = replace(source, description=replace(source.description, min_score=0.3))
    config = checked(RunConfig, composed(*SMALL))
    assert starting_model(config, source=source).description.min_score == 0.3


def test_a_resumed_run_keeps_the_threshold_of_init_from():
    source = untrained(*SMALL)
    source = replace(source, description=replace(source.description, min_score=0.3))
    save_weights(source, Path("source.safetensors"))
    start = ["init_from=source.safetensors", "data.limit=1", "trainer.limit_val_batches=0"]
    assert facade("train", *SMALL, *start, "trainer.max_steps=1", "hydra.run.dir=run") == 0
    assert facade("train", "resume=run", "trainer.max_steps=2") == 0
    assert load_weights("run").description.min_score == 0.3


@pytest.mark.parametrize("theirs", [[], [*FINDER, "model.overview.from_hub=true"]])
def test_an_encoder_that_init_from_lacks_starts_from_its_published_weights(monkeypatch, theirs):
    monkeypatch.setattr(
        "facade.models.dense.network.create_backbone", lambda name, _: create_backbone(name, False)
    )
    config = checked(RunConfig, composed(*SMALL, *FINDER))
    started = starting_model(config, pretrained=True, source=untrained(*SMALL, *theirs))
    name = "blocks.0.mlp.fc1.weight"
    assert torch.equal(
        started.network.encoder.vit.get_parameter(name), load_file(weights_file())[name]
    )


@pytest.mark.parametrize("path", sorted(CONF.glob("data/[!b]*.yaml")), ids=lambda path: path.stem)
def test_each_data_config_makes_a_run_and_walls_gets_a_wall_finder(path):
    config = checked(RunConfig, composed(f"data={path.stem}"))
    assert bool(config.model.get("overview")) == (path.stem == "walls")
