"""Training does what it is for, judged by what a run leaves behind."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import TINY_DENSE, save_image
from torch.optim.optimizer import register_optimizer_step_post_hook

from facade.data.datasets import DataConfig, load_parts
from facade.models.weights import load_weights
from facade.structures import Mask, Size
from facade.training.config import composed
from facade.training.run import train

SIZE = Size(96, 96)
RECIPES = {
    "dense": "model.backbone=test_resnet augment.crop=96 schedule.lr=0.01 trainer.max_steps=70",
    "deepwindows": "model.backbone=test_resnet augment.crop=96 schedule.lr=0.005 relations=nr2 "
    "model.pyramid_width=24 model.box_width=64 model.mask_widths=[16] model.trained_masks=8 "
    "model.proposals={training:24,testing:24} trainer.max_steps=80",
    "patch_convnet": "model.encoder=alexnet schedule.optimizer=adamw schedule.lr=3e-4 "
    "schedule.batch_size=1 augment.overhang=0 trainer.max_steps=25",
}


def draw_photos(folder, count, rng):
    """Light walls, each with three dark gabled windows in a COCO file."""
    images, annotations = [], []
    for number in range(count):
        pixels = rng.normal(rng.uniform(160, 220, 3), 5, (*SIZE, 3))
        for cell in rng.permutation(4)[:3]:
            corner = 48 * np.array(divmod(cell, 2)) + rng.integers(3, 14, 2)
            gable = np.array([[0, 1], [0, 0.4], [0.5, 0], [1, 0.4], [1, 1]])
            outline = corner + gable * rng.integers(20, 32, 2)
            mask = Mask.from_polygons([outline], SIZE)
            pixels[mask.slices][mask.bitmap] = rng.uniform(20, 60, 3)
            polygon = {"image_id": number, "segmentation": [outline.ravel().tolist()]}
            annotations.append({"id": len(annotations), "category_id": 1} | polygon)
        path = save_image(folder / f"{folder.name}{number}.png", pixels.clip(0, 255))
        images.append({"id": number, "file_name": path.name, "height": 96, "width": 96})
    coco = {"images": images, "annotations": annotations}
    coco["categories"] = [{"id": 1, "name": "window"}]
    (folder / "labels.json").write_text(json.dumps(coco))


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for part, count in (("train", 12), ("val", 3), ("test", 4)):
        draw_photos(root / part, count, rng)
    return root


def learn(model, photos, *overrides):
    common = "pretrained=false trainer.accelerator=cpu resizing.side=96 schedule.batch_size=2"
    data = ["data=custom", f"data.root='{photos}'"]
    settings = [f"model={model}", *data, *common.split(), *RECIPES[model].split(), *overrides]
    return train(composed(*settings), Path("run"))


@pytest.mark.parametrize(
    ("model", "floors"),
    [
        ("dense", {"test/ap_mask": 0.5, "test/window/f1": 0.8}),
        ("deepwindows", {"test/ap_mask": 0.15, "test/window/f1": 0.5}),
        ("patch_convnet", {"test/window/f1": 0.4}),
    ],
    ids=RECIPES,
)
def test_a_model_learns_drawn_windows(model, floors, photos):
    scores = learn(model, photos)
    assert not {key: scores[key] for key, floor in floors.items() if scores[key] < floor}


def f1_above(threshold, found_and_true):
    """The drawn windows lie apart, so each is found if any mask overlaps it by half."""
    right = total = 0
    for found, truth in found_and_true:
        kept = found[found.scores >= threshold]
        masks, windows = ([x[n : n + 1].union(SIZE) for n in range(len(x))] for x in (kept, truth))
        right += sum(any((m & w).sum() >= (m | w).sum() / 2 for m in masks) for w in windows)
        total += len(masks) + len(windows)
    return 2 * right / total


def test_the_weights_hold_the_threshold_with_the_best_f1_on_val(photos):
    learn("dense", photos, "trainer.max_steps=30", "trainer.limit_test_batches=0")
    model = load_weights("run")
    val = load_parts(DataConfig(["custom"], [], [], root=str(photos)), "paper")["val"]
    samples = [record.load() for record in val]
    pairs = [(model.predict(sample.image).instances, sample.instances) for sample in samples]
    scores = np.concatenate([found.scores for found, _ in pairs])
    stored = model.description.min_score
    assert np.abs(scores - stored).min() < 1e-5
    assert f1_above(stored - 1e-5, pairs) == max(f1_above(score, pairs) for score in scores) > 0


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        (["schedule.warmup=0"], [1, 0.8, 0.6, 0.4, 0.2]),
        (["schedule.warmup=0.4", "+schedule.drops=[0.7]"], [0.001, 0.5005, 1, 1, 0.1]),
    ],
    ids=["linear", "warm-up and a drop"],
)
def test_the_optimizer_steps_at_the_scheduled_rate(schedule, factors):
    rates = []

    def record(optimizer, *_):
        rates.append(sorted(group["lr"] for group in optimizer.param_groups))

    options = ["schedule.optimizer=sgd", "schedule.lr=0.01", "schedule.backbone_lr=0.5"]
    options += ["trainer.max_steps=5", "trainer.limit_val_batches=0", "data.limit=1"]
    with register_optimizer_step_post_hook(record):
        train(composed(*TINY_DENSE, *options, *schedule), Path("run"))
    assert np.allclose(rates, np.outer(factors, [0.005, 0.01]))
