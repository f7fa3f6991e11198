"""The shipped model, as its users meet it."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import boxes_as_instances, facade, python, refusal, save_image, untrained
from PIL import Image
from pycocotools.coco import COCO

from facade import load
from facade.data.synthetic import camera_turn, draw_facade
from facade.errors import FacadeError
from facade.models.weights import SHIPPED, load_weights, save_weights
from facade.structures import Mask, Prediction
from facade.survey.predictor import Predictor

HOUSE = draw_facade(413)


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def photos(*names):
    for name in names:
        save_image(Path("photos", name), HOUSE.image)


def test_the_shipped_model_is_small_and_finds_a_drawn_facades_windows():
    result = load()(HOUSE.image)
    found, truth = (x.instances.named("window").union(HOUSE.size) for x in (result, HOUSE))
    assert SHIPPED.stat().st_size < 20e6
    assert (found & truth).sum() / (found | truth).sum() > 0.6
    assert len(result.boxes) == len(result.masks) == len(result.outlines) == len(result.scores)
    assert 0.1 < result.window_wall_ratio < 0.5
    assert result._repr_png_().startswith(b"\x89PNG")


def test_the_predictor_gives_what_the_unfolded_network_does():
    plain, found = (
        load_weights("shipped").predict(HOUSE.image),
        load(min_score=0, tile=0).find(HOUSE.image),
    )
    surest = np.argsort(-plain.instances.scores)[:5]
    assert np.allclose(plain.instances.boxes[surest], found.instances.boxes[:5], atol=0.01)
    assert np.mean(plain.class_map.ids == found.class_map.ids) > 0.9999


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


def test_every_format_holds_the_same_objects():
    photos("a.png")
    formats = [
        f"--format={name}" for name in ("openings", "labelme", "yolo", "classmap", "cityjson")
    ]
    assert (
        facade(
            "predict",
            "photos",
            "--out",
            "out",
            "--rectify",
            "--width-m=12",
            "--height-m=9",
            *formats,
        )
        == 0
    )
    coco = COCO("out/predictions.json")
    masks = [coco.annToMask(item).astype(bool) for item in coco.anns.values()]
    shapes = json.loads(Path("out/labelme/a.json").read_text())["shapes"]
    lines = [line.split() for line in Path("out/yolo/labels/a.txt").read_text().splitlines()]
    assert [coco.cats[item["category_id"]]["name"] for item in coco.anns.values()] == [
        s["label"] for s in shapes
    ]
    for mask, shape, line in zip(masks, shapes, lines, strict=True):
        assert np.allclose(
            np.reshape(np.array(line[1:], float), (-1, 2)) * HOUSE.size[::-1],
            shape["points"],
            atol=0.01,
        )
        filled = Mask.from_polygons([np.array(shape["points"])], HOUSE.size)
        assert (mask[filled.slices] & filled.bitmap).sum() > 0.9 * max(mask.sum(), filled.area)
    (row,) = table("out/summary.csv")
    assert sum(o["label"] == "window" for o in table("out/openings.csv")) == int(row["windows"]) > 0
    window = Path("out/classmaps/classes.txt").read_text().split().index("window")
    assert (np.asarray(Image.open("out/classmaps/a.png")) == window).mean() > 0.05
    assert json.loads(Path("out/cityjson/a.city.json").read_text())["version"] == "2.0"
    assert Path("out/frontal/a.jpg").exists()


def test_names_as_people_have_them_lose_nothing_and_stay_text(capsys):
    names = ["=1+1.jpg", "a/x.HEIC", "a/Łódź 1.JPG", "b/x.png", "b/x.tif", "b/x.webp"]
    photos(*names)
    Path("photos/broken.jpg").write_text("not a picture")
    Path("photos/._x.jpg").write_text("left by macOS")
    assert "broken.jpg" in refusal(capsys, "predict", "photos", "--out", "photos/out")
    assert [row["image"] for row in table("photos/out/summary.csv")] == ["'=1+1.jpg", *names[1:]]
    assert len(list(Path("photos/out/overlays").rglob("*.jpg"))) == len(names)

    Path("photos/broken.jpg").unlink()
    assert facade("predict", "photos", "--out", "photos/out") == 0
    assert len(table("photos/out/summary.csv")) == len(names)


def test_an_interrupted_batch_keeps_what_it_finished_and_continues(monkeypatch):
    photos("a.jpg", "b.jpg", "c.jpg")
    seen, call = [], Predictor.__call__

    def interrupted_once(predictor, path, *metres):
        seen.append(path.name)
        if path.name == "c.jpg" and seen.count("c.jpg") == 1:
            raise KeyboardInterrupt
        return call(predictor, path, *metres)

    monkeypatch.setattr(Predictor, "__call__", interrupted_once)
    assert facade("predict", "photos", "--out", "out") != 0
    assert len(table("out/summary.csv")) == 2
    assert facade("predict", "photos", "--out", "out") == 0
    assert len(table("out/summary.csv")) == 3
    assert sorted(seen) == ["a.jpg", "b.jpg", "c.jpg", "c.jpg"]


def test_earlier_results_are_added_to_or_set_aside(caplog):
    photos("a.jpg", "b.jpg")
    for name in ("a", "b"):
        facade("predict", f"photos/{name}.jpg", "--out", "out")
    both = table("out/summary.csv")
    assert [row["image"] for row in both] == ["a.jpg", "b.jpg"]

    facade("predict", "photos/a.jpg", "--out", "out", "--min-score", "0.9")
    save_image(Path("photos/a.jpg"), HOUSE.image[:, ::-1])
    facade("predict", "photos/a.jpg", "--out", "out", "--min-score", "0.9")
    assert table("out/earlier-1/summary.csv") == both
    assert Path("out/earlier-2/overlays/a.jpg").exists() and "earlier-2" in caplog.text


def test_a_renamed_photo_counts_once_and_an_edited_table_is_kept():
    photos("a/x.jpg")
    facade("predict", "photos/a", "--out", "out")
    facade("predict", "photos", "--out", "out")
    Path("photos/a/x.jpg").rename("photos/y.jpg")
    facade("predict", "photos", "--out", "out")
    assert [row["image"] for row in table("out/summary.csv")] == ["y.jpg"]

    Path("out/summary.csv").write_text("my remarks")
    next(Path("out/.records").glob("*.json")).write_text("")
    assert facade("predict", "photos", "--out", "out") == 0
    assert Path("out/earlier-3/summary.csv").read_text() == "my remarks"
    assert len(table("out/summary.csv")) == 1


def test_a_corrected_label_file_survives_a_rerun():
    photos("a.jpg")
    facade("predict", "photos", "--out", "out", "--format", "labelme")
    Path("out/labelme/a.json").write_text("corrected")
    shutil.rmtree("out/overlays")
    facade("predict", "photos", "--out", "out", "--format", "labelme")
    assert Path("out/labelme/a.json").read_text() == "corrected"
    assert Path("out/overlays/a.jpg").exists()


def test_a_spreadsheet_gives_each_buildings_sides():
    photos("n.jpg", "s.jpg")
    Path("f.csv").write_text("image,width,height,building,azimuth\nn,10,8,=A,0\ns,20,8,=A,180\n")
    assert facade("predict", "photos", "--out", "out", "--facades", "f.csv") == 0
    (building,), (north, south) = table("out/buildings.csv"), table("out/summary.csv")
    assert (building["building"], building["north"], building["east"]) == (
        "'=A",
        north["window_wall_ratio"],
        "",
    )
    assert float(south["facade_area_m2"]) == pytest.approx(
        2 * float(north["facade_area_m2"]), abs=0.01
    )


def test_an_angled_photo_asks_for_its_height(capsys):
    save_image(Path("a.png"), HOUSE.warped(*camera_turn(HOUSE.size, 35, 0)).image)
    assert "--height-m" in refusal(capsys, "predict", "a.png", "--out", "out", "--width-m", "12")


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


def test_predicting_imports_no_training_library():
    code = """
import sys, facade, facade.survey.batch
facade.load()
print(*{"pytorch_lightning", "hydra", "wandb", "albumentations"} & set(sys.modules), end="")
"""
    assert python(code) == ""
