import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import TINY_DENSE, facade, metrics, refusal, save_image, write_coco
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from label_files import CORNERS, PHOTO, as_base64, coco, labelme, write

from facade.data.catalog import read_any
from facade.data.synthetic import draw_facade
from facade.data.writers import write_labelme, write_yolo
from facade.models.weights import load_weights
from facade.structures import Instances, Mask, Size


def test_check_shows_counts_twins_and_a_sheet(capsys):
    write_coco(Path("set/train"), [{"bbox": [1, 1, 9, 9]}] * 2, photos=3)
    write_coco(Path("set/valid"), [{"bbox": [1, 1, 9, 9]}])
    assert facade("data", "check", "set", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {"images": 4, "instances": {"window": 3}}
    assert facade("data", "check", "set") == 0
    assert "valid0.jpg" in capsys.readouterr().out and Path("contact_sheet.jpg").exists()


@pytest.mark.parametrize("name", ["contact_sheet.jpg", "model.safetensors"])
def test_check_replaces_no_file_but_its_own_sheet(name, capsys):
    write({"c.json": coco()})
    assert [facade("data", "check", "set") for _ in range(2)] == [0, 0]
    mine = save_image(Path(name), PHOTO, format="jpeg").read_bytes()
    assert name in refusal(capsys, "data", "check", "set", "--sheet", name)
    assert Path(name).read_bytes() == mine


def test_convert_leaves_its_source_readable_and_nothing_behind_a_failure(capsys):
    photo = write({"c.json": coco()}) / "images/a.jpg"
    convert = ["data", "convert", "set", "--to", "coco", "--out"]
    assert "inside set" in refusal(capsys, *convert, "set/coco")
    photo.write_bytes(photo.read_bytes()[:-42] + b"\xff\xd9")
    assert "truncated" in refusal(capsys, *convert, "out")
    assert list(Path().iterdir()) == [Path("set")]


@pytest.mark.parametrize("form", ["coco", "labelme"])
def test_convert_keeps_walls_and_which_classes_were_labelled(form):
    small = [0.5, 0.25, 9.1, 1, 9, 9]
    labels = coco(segmentation=[small], storeys=3, main=True)
    labels["annotations"] += coco()["annotations"]
    labels["categories"] = [{"id": 7, "name": "wall"}]
    labels["images"][0]["labelled"] = ["wall", "door"]
    assert facade("data", "convert", write({"c.json": labels}), "--to", form, "--out", "out") == 0
    sample = read_any(Path("out"))[0].load()
    walls = [(wall.outline.ravel().tolist(), wall.storeys) for wall in sample.walls]
    assert walls == [(small, 3), (np.ravel(CORNERS).tolist(), None)]
    assert sample.labelled == {"facade", "door"}


def test_check_finds_roboflows_variations_in_two_splits(capsys):
    files = {"classes.txt": "window"}
    for shade, stem in enumerate(["train/b_jpg.rf.1f", "valid/b_jpg.rf.2e"]):
        files |= {f"{stem}.png": PHOTO + shade, f"{stem}.txt": ""}
    assert facade("data", "check", write(files)) == 0
    assert "flatter the scores: 1." in capsys.readouterr().out


def test_a_converted_photo_gets_a_suffix_that_yolo_tools_know():
    photo = write({"c.json": coco("a.jfif")}) / "images/a.jpg"
    photo.rename(photo.with_suffix(".jfif"))
    assert facade("data", "convert", "set", "--to", "yolo", "--out", "out") == 0
    assert Path("out/images/a.jpg").is_file() and Path("out/labels/a.txt").is_file()


def test_a_sliver_is_written_as_a_polygon():
    sliver = Instances.from_masks([Mask(0, 0, np.eye(50, dtype=bool))], ["window"])
    write_yolo(Path("a.txt"), sliver, Size(50, 50), ["window"])
    assert len(Path("a.txt").read_text().split()) >= 7


def write_drawn(seeds, root=Path("set")):
    for seed in seeds:
        sample = draw_facade(seed, Size(160, 192))
        save_image(root / f"{seed}.png", sample.image)
        write_labelme(
            root / f"{seed}.json", sample.instances, sample.size, f"{seed}.png", exact=True
        )


@pytest.mark.parametrize("form", ["coco", "yolo", "labelme"])
@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 999))
def test_a_round_trip_keeps_every_instance_and_split(form, seed):
    for folder in ("set", "out"):
        shutil.rmtree(folder, ignore_errors=True)
    write_drawn([seed], Path("set/train"))
    two_parts = labelme("polygon", CORNERS, imageData=as_base64(PHOTO))
    two_parts["shapes"] = [
        two_parts["shapes"][0] | {"group_id": 1, "points": (np.array(CORNERS) + shift).tolist()}
        for shift in (0, 17)
    ]
    Path("set/valid").mkdir()
    Path("set/valid/b.json").write_text(json.dumps(two_parts))
    assert facade("data", "convert", "set", "--to", form, "--out", "out") == 0
    for before, after in zip(read_any(Path("set")), read_any(Path("out")), strict=True):
        assert (before.name, before.official_split, before.counts) == (
            after.name,
            after.official_split,
            after.counts,
        )
        a, b = before.load(), after.load()
        for n in range(len(a.instances)):
            x, y = (sample.instances[[n]].union(a.size) for sample in (a, b))
            assert (x & y).sum() >= 0.98 * (x | y).sum()


def test_fine_tuning_adds_classes_keeps_the_wall_and_saves_its_split():
    write_drawn(range(10))
    for path in Path("set").glob("*.json"):
        path.write_text(path.read_text().replace('"door"', '"Gate"'))
    options = [
        "data=custom",
        "data.root=set",
        "data.limit=null",
        "init_from=shipped",
        "hydra.run.dir=run",
    ]
    assert facade("train", *TINY_DENSE, *options) == 0
    description = load_weights("run").description
    assert description.classes == ["balcony", "gate", "window"]
    assert {"facade", "gate"} <= set(description.regions)

    write_drawn(range(10, 14))
    assert facade("evaluate", "run", "data.root=set", "hydra.run.dir=again") == 0
    assert metrics("again")["test/ap_mask"] == metrics("run")["test/ap_mask"]
    assert facade("train", "resume=run", "trainer.max_steps=3") == 0
    assert len(json.loads(Path("run/split.json").read_text())["test"]) == 2

    assert facade("train", *TINY_DENSE, *options[:3], "init_from=run", "hydra.run.dir=next") == 0
    before, after = (json.loads(Path(run, "split.json").read_text()) for run in ("run", "next"))
    assert set(before["train"]) < set(after["train"]) and len(after["test"]) == 3
