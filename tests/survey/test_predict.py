"""The shipped model, as its users meet it."""

from pathlib import Path

import numpy as np
import pytest
from drawn_walls import table
from helpers import boxes_as_instances, facade, python, refusal, save_image, untrained
from PIL import Image
from pycocotools.coco import COCO

from facade import load
from facade.data.clutter import draw_clutter
from facade.data.synthetic import draw_facade
from facade.errors import FacadeError
from facade.evaluation.walls import best_match
from facade.models.weights import save_weights
from facade.models.weights_file import weights_path
from facade.structures import Prediction

HOUSE = draw_facade(413)


def photos(*names):
    for name in names:
        save_image(Path("photos", name), HOUSE.image)


def test_the_named_models_are_small():
    assert sum(weights_path(name).stat().st_size for name in ("shipped", "fast")) < 40e6


def test_the_fast_model_needs_nothing_from_the_hub(monkeypatch):
    monkeypatch.delattr("facade.models.walls.dinov2.weights_file")
    assert load("fast")(HOUSE.image).walls


@pytest.mark.parametrize("name", ["shipped", "fast"])
def test_a_named_model_finds_a_drawn_facades_wall_and_windows(name):
    predictor = load(name)
    result = predictor(HOUSE.image)
    (found_wall,) = predictor.find(HOUSE.image).walls
    assert best_match(found_wall, HOUSE.walls, HOUSE.size)[1] > 0.9
    assert result.storeys == HOUSE.walls[0].storeys
    assert not predictor([draw_clutter(seed).image for seed in (70, 71, 72)])
    found, truth = (x.instances.named("window").union(HOUSE.size) for x in (result, HOUSE))
    assert (found & truth).sum() / (found | truth).sum() > 0.6
    assert len(result.boxes) == len(result.masks) == len(result.outlines) == len(result.scores)
    assert 0.1 < result.window_wall_ratio < 0.5
    assert result._repr_png_().startswith(b"\x89PNG")


def test_an_opening_is_a_window_or_a_door_but_not_both(monkeypatch):
    boxes, labels = (
        [(9, 9, 30, 50)] * 3 + [(60, 9, 90, 50)] * 2,
        ["window", "door", "balcony", "window", "shop"],
    )
    found = boxes_as_instances(boxes, HOUSE.size, labels, [0.7, 0.9, 0.6, 0.8, 0.7])
    monkeypatch.setattr(
        "facade.inference.detector.predict_at_best_scale", lambda *_: Prediction(found)
    )
    assert load()(HOUSE.image).labels.tolist() == ["door", "window", "balcony"]


def test_a_path_an_image_and_an_array_give_one_result():
    photos("a.png")
    predictor = load()
    forms = ["photos/a.png", Image.open("photos/a.png"), HOUSE.image, HOUSE.image / 255]
    assert len({predictor(form).boxes.tobytes() for form in forms}) == 1
    with pytest.raises(FacadeError, match="not a photo"):
        predictor(HOUSE.image.transpose(2, 0, 1))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (300, 400)])
def test_a_blank_of_any_shape_has_an_empty_ratio(shape):
    save_image(Path("blank.png"), np.full(shape, 200))
    assert facade("predict", "blank.png", "--out", "out") == 0
    (row,) = table("out/summary.csv")
    assert (row["windows"], row["storeys"], row["window_wall_ratio"]) == ("0", "", "")


@pytest.mark.parametrize("model", ["deepwindows", "patch_convnet"])
def test_the_papers_models_work_too(model):
    photos("a.jpg")
    save_weights(untrained(f"model={model}", "resizing.side=96"), Path("w.safetensors"))
    assert facade("predict", "photos", "--out", "out", "--weights", "w.safetensors") == 0
    assert Path("out/classmaps/a.png").exists() == (model == "patch_convnet")
    assert len(COCO("out/predictions.json").imgs) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gone", "no such file"),
        ("photos --min-score 50", "0 to 1"),
        ("photos --tile 5", "at least"),
        ("photos --device tpu", "no device tpu"),
        ("photos --storey-height-m 0", "--storey-height-m"),
        ("photos --width-m 10", "--facades"),
        ("photos/a.jpg --width-m -1", "--width-m"),
        ("photos --format cityjson", "needs metres"),
        ("photos --facades gone.csv", "gone.csv"),
        ("photos --weights photos/a.jpg", "safetensors"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(arguments, cause, capsys):
    photos("a.jpg", "b.jpg")
    assert cause in refusal(capsys, "predict", *arguments.split(), "--out", "out")
    assert not Path("out").exists()


def test_other_weights_import_no_training_library():
    code = """
import shutil, sys, facade, facade.survey.predicted, facade.survey.run
facade.load(shutil.copy(facade.load("fast").path, "copy.safetensors"))
print(*{"pytorch_lightning", "hydra", "wandb", "albumentations"} & set(sys.modules), end="")
"""
    assert python(code) == ""
