"""`version_1/results` was written by commit 3068172, from the drawn photos beside it."""

import json
import shutil
from pathlib import Path

import pytest
from drawn_walls import table
from helpers import facade, refusal

from facade.results.catalogue import Catalogue
from facade.results.formats import BUILDINGS, Format
from facade.results.outputs import write_tables
from facade.results.store import Store

STORED = Path(__file__).with_name("version_1")


@pytest.fixture
def store():
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    return Store(Path("results"))


def test_its_records_give_the_tables_that_it_wrote(store):
    outputs = {*store.settings().outputs, BUILDINGS, Format.OPENINGS}
    write_tables(store, Catalogue(store.records(), store.records), outputs)
    for name in ("summary.csv", "openings.csv", "buildings.csv"):
        rows = zip(table(STORED / "results" / name), table(f"results/{name}"), strict=True)
        assert all(old.items() <= new.items() for old, new in rows)

    old, new = (
        json.loads((at / "results/predictions.json").read_text()) for at in (STORED, Path())
    )
    pairs = zip(old["annotations"], new["annotations"], strict=True)
    assert old["images"] == new["images"] and all(a.items() <= b.items() for a, b in pairs)
    assert old["categories"] == new["categories"][:-1]

    (wall,) = table("results/walls.csv")
    assert (wall["image"], wall["windows"], wall["building"]) == ("house.jpg", "27", "Hall")
    assert "no outline" in wall["check"]
    record = store.record("house.jpg")
    assert [mask.area for mask in record.findings.scene.objects.masks] == [
        item["area"] for item in old["annotations"]
    ]
    assert (store.path / record.photo.source).is_file()


def test_a_new_run_sets_it_aside_whole(store, caplog):
    Path("results/overlays/mine.txt").write_text("mine")
    Path("labels").mkdir()
    shutil.copy("photos/house.jpg", "labels")
    shape = {"label": "wall", "points": [[9, 9], [300, 300]], "shape_type": "rectangle"}
    Path("labels/house.json").write_text(json.dumps({"shapes": [shape], "imagePath": "house.jpg"}))
    assert facade("measure", "labels", "--out=results") == 0
    assert "an earlier version" in caplog.text and Path("results/overlays/mine.txt").exists()
    for path in filter(Path.is_file, (STORED / "results").rglob("*")):
        moved = Path("results/earlier-1") / path.relative_to(STORED / "results")
        assert moved.read_bytes() == path.read_bytes()
    assert Store(Path("results/earlier-1")).names() == ["blank.png", "house.jpg"]


def test_a_later_versions_folder_is_left_alone(store, capsys):
    Path("results/.records/settings").write_text('{"version": 99}')
    assert "upgrade facade" in refusal(capsys, "predict", "photos", "--out=results")
