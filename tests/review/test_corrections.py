import errno
import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from drawn_walls import Shot, rectangle, table
from helpers import facade, refusal
from PIL import Image
from reviewing import Reviewer

from facade.data.catalog import read_any
from facade.results.corrected import PHOTO_CHANGED
from facade.results.store import Store
from facade.structures import VOID, Size

VERSION_1 = Path(__file__).parents[1] / "results/version_1"


def walls(folder="results"):
    return {row["image"]: row for row in table(f"{folder}/walls.csv")}


def files(folder="results"):
    paths = (path for path in Path(folder).rglob("*") if ".records" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_an_edit_writes_one_file_and_the_others_follow(reviewer):
    before, ratio = files(), float(walls()["house.jpg"]["window_wall_ratio"])
    figures = reviewer.remove_window("house.jpg")
    assert figures["window_wall_ratio"] == pytest.approx(ratio * 11 / 12, abs=0.003)
    assert files() == before

    reviewer.publish()
    changed = {path.name for path, content in files().items() if content != before.get(path)}
    assert changed == {"walls.csv", "summary.csv", "predictions.json", "house.jpg", "house.json"}
    assert [(row["windows"], row["source"]) for row in walls().values()] == [
        ("11", "labels"),
        ("12", "model"),
        ("12", "model"),
    ]


def test_going_back_restores_every_file(reviewer):
    before = files()
    reviewer.remove_window("house.jpg")
    reviewer.publish()
    found = reviewer.client.get("/api/photo?name=house.jpg&original").json()
    assert reviewer.save(found, is_original=True)["windows"] == 12
    reviewer.publish()
    assert files() == before


def test_confirming_clears_the_flag_and_changes_no_figure(reviewer):
    before = reviewer.open("steep.jpg")["walls"][0]["figures"]
    assert "steep" in before["check"]
    assert reviewer.confirm("steep.jpg") == before | {"check": "", "source": "labels"}
    assert reviewer.cards()["steep.jpg"]["isChecked"]


def test_a_reason_that_comes_after_confirming_is_shown(reviewer):
    reviewer.confirm("house.jpg")
    Path("sheet.csv").write_text("image,width,height\nhouse.jpg,12,30\n")
    assert facade("predict", "photos", "--out=results", "--facades=sheet.csv") == 0
    assert "contradict" in walls()["house.jpg"]["check"]
    assert not Reviewer("results").cards()["house.jpg"]["isChecked"]


def test_typed_facts_reach_the_tables(reviewer):
    given = {"width_m": 12, "building": "=Hall", "azimuth": 180}
    figures = reviewer.change_wall("house.jpg", storeys=4, given=given)
    assert (figures["storeys"], figures["height_m"]) == (4, pytest.approx(9, rel=0.02))
    reviewer.publish()
    (building,) = table("results/buildings.csv")
    assert building["building"] == "'=Hall"
    assert building["south"] == walls()["house.jpg"]["window_wall_ratio"]


def test_a_typed_size_gives_predict_its_metres(reviewer):
    reviewer.change_wall("house.jpg", given={"width_m": 12, "building": "Hall"})
    assert facade("predict", "photos", "--out=results", "--format=idf") == 0
    assert Path("results/idf/Hall.idf").exists()

    again = Reviewer("results")
    again.change_wall("house.jpg", status="rejected")
    again.publish()
    assert not Path("results/idf").exists() and not table("results/buildings.csv")


def test_a_rejected_wall_is_in_no_file(reviewer):
    assert reviewer.change_wall("house.jpg", status="rejected") is None
    reviewer.publish()
    assert list(walls()) == ["other.jpg", "steep.jpg"]
    assert '"wall"' not in Path("results/labelme/house.json").read_text()
    coco = json.loads(Path("results/predictions.json").read_text())
    first = coco["images"][0]["id"]
    assert {each["wall"] for each in coco["annotations"] if each["image_id"] == first} == {None}


def test_a_split_follows_the_walls_own_upright(reviewer):
    shot, photo = Shot(yaw=-15, pitch=10), reviewer.open("other.jpg")
    (wall,) = photo["drawing"]["walls"]
    cut = {"outline": wall["outline"]["corners"], "to_frontal": photo["walls"][0]["toFrontal"]}
    at = shot.seen(np.array([9, 1.0])).tolist()
    halves = reviewer.client.post("/api/split", json=cut | {"at": at}).json()
    for half, drawn in zip(halves, [rectangle(0, 0, 9, 9), rectangle(9, 0, 12, 9)], strict=True):
        distances = np.linalg.norm(np.array(half)[:, None] - shot.seen(drawn), axis=2)
        assert distances.min(axis=1).max() < 3
    assert reviewer.client.post("/api/split", json=cut | {"at": [1, 1]}).status_code == 422


@pytest.mark.parametrize("option", ["--rectify", "--min-score=0.3"])
def test_predict_keeps_corrections_that_a_killed_server_left(reviewer, option):
    reviewer.remove_window("house.jpg")
    assert facade("predict", "photos", "--out=results", "--format=labelme", option) == 0
    assert (walls()["house.jpg"]["windows"], walls()["house.jpg"]["source"]) == ("11", "labels")
    assert Path("results/labelme/house.json").read_text().count('"window"') == 11
    assert (
        Store(Path("results")).record("house.jpg").original.measurement.walls[0].figures.windows
        == 12
    )


def test_predict_on_other_photos_publishes_them_too(reviewer):
    reviewer.remove_window("house.jpg")
    assert facade("predict", "photos/other.jpg", "--out=results") == 0
    assert walls()["house.jpg"]["windows"] == "11"


def test_corrections_follow_a_renamed_photo(reviewer):
    reviewer.remove_window("house.jpg")
    Path("photos/house.jpg").rename("photos/hall.jpg")
    assert facade("predict", "photos", "--out=results") == 0
    assert (walls()["hall.jpg"]["windows"], walls()["hall.jpg"]["check"]) == ("11", "")


def test_on_a_changed_photo_they_are_kept_and_flagged(reviewer):
    ratio = reviewer.remove_window("house.jpg")["window_wall_ratio"]
    reviewer.confirm("house.jpg")
    Shot(yaw=20, size=Size(300, 400)).save("photos/house.jpg")
    assert "has changed" in reviewer.open("house.jpg")["problem"]
    assert facade("predict", "photos", "--out=results") == 0
    row = walls()["house.jpg"]
    assert (row["windows"], row["check"]) == ("11", PHOTO_CHANGED)
    assert float(row["window_wall_ratio"]) == pytest.approx(ratio, abs=0.01)

    again = Reviewer("results")
    assert not again.cards()["house.jpg"]["isChecked"]
    assert again.change_wall("house.jpg", storeys=3)["check"] == PHOTO_CHANGED
    assert again.confirm("house.jpg")["check"] == ""


def test_a_label_file_that_the_user_edited_is_set_aside(reviewer):
    Path("results/labelme/house.json").write_text("mine")
    reviewer.remove_window("house.jpg")
    reviewer.publish()
    assert files("results/earlier-1") == {Path("results/earlier-1/labelme/house.json"): b"mine"}


def test_a_class_map_follows():
    Shot().save_labelled("labels/house.jpg")
    assert facade("measure", "labels", "--out=results", "--format=classmap") == 0
    names = Path("results/classmaps/classes.txt").read_text().split()
    before, reviewer = np.array(Image.open("results/classmaps/house.png")), Reviewer("results")
    reviewer.remove_window("house.jpg")
    reviewer.publish()
    after = np.array(Image.open("results/classmaps/house.png"))
    changed = before != after
    assert changed.sum() == pytest.approx(np.sum(before == names.index("window")) / 12, rel=0.05)
    assert set(after[changed]) == {names.index("facade")}


def test_a_second_tab_cannot_overwrite_the_first(reviewer):
    second = reviewer.open("house.jpg")
    reviewer.remove_window("house.jpg")
    assert reviewer.put(second).status_code == 409
    assert reviewer.put(second, folder="/elsewhere").status_code == 421
    repeated = reviewer.open("house.jpg") | {"revision": ""}
    assert reviewer.save(repeated)["windows"] == 11


def test_a_full_disk_is_reported_and_loses_nothing(reviewer, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    reviewer.remove_window("house.jpg")
    photo = reviewer.open("house.jpg")
    photo["drawing"]["objects"] = []
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        response = reviewer.put(photo)
    assert (response.status_code, response.json()["error"]) == (507, "No space left on device")
    assert Reviewer("results").cards()["house.jpg"]["walls"][0]["windows"] == 11


def test_a_damaged_correction_is_named(reviewer, capsys):
    reviewer.remove_window("house.jpg")
    (path,) = Path("results/.records/corrections").iterdir()
    path.write_text("{")
    assert path.name in refusal(capsys, "predict", "photos", "--out=results")


@pytest.mark.parametrize(
    "change", [{"storeys": 0}, {"given": {"width_m": -1}}, {"given": {"azimuth": 400}}]
)
def test_an_impossible_value_is_refused(reviewer, change):
    photo = reviewer.open("house.jpg")
    photo["drawing"]["walls"][0].update(change)
    assert reviewer.put(photo).status_code == 422
    assert reviewer.open("house.jpg")["isOriginal"]


def test_checked_photos_download_as_labels(reviewer):
    assert reviewer.client.get("/downloads/labels.zip").status_code == 422
    reviewer.remove_window("house.jpg")
    reviewer.confirm("house.jpg")
    reviewer.remove_window("other.jpg")
    zipfile.ZipFile(io.BytesIO(reviewer.client.get("/downloads/labels.zip").content)).extractall(
        "a"
    )
    (sample,) = (record.load() for record in read_any(Path("a")))
    assert len(sample.instances.named("window")) == 11
    assert [wall.storeys for wall in sample.walls] == [3]
    assert facade("data", "check", "a") == 0


def test_a_rejected_wall_downloads_as_a_region_to_ignore(reviewer):
    reviewer.change_wall("house.jpg", status="rejected")
    labels = reviewer.client.get("/downloads/labels.zip").content
    zipfile.ZipFile(io.BytesIO(labels)).extractall("a")
    (sample,) = (record.load() for record in read_any(Path("a")))
    assert not sample.walls and (sample.class_map.ids == VOID).mean() > 0.2


def test_every_download_holds_the_latest_edit(reviewer):
    reviewer.change_wall("house.jpg", given={"width_m": 12, "building": "Hall", "azimuth": 90})
    reviewer.confirm("other.jpg")
    for name in reviewer.client.get("/api/overview").json()["downloads"]:
        response = reviewer.client.get(f"/downloads/{name}")
        assert response.status_code == 200, (name, response.text)
        if name in ("walls.csv", "sides.csv", "buildings.csv", "idf.zip", "cityjson.zip"):
            assert b"Hall" in response.content


def test_moved_photos_are_found_by_name_and_content(results):
    Path("moved/wrong").mkdir(parents=True)
    shutil.copy("photos/other.jpg", "moved/wrong/house.jpg")
    Path("photos").rename("moved/z")
    lost = Reviewer(results)
    assert not lost.cards()["house.jpg"]["hasPhoto"]
    assert "--photos" in lost.open("house.jpg")["problem"]

    told = Reviewer(results, Path("moved"))
    picture = Image.open(io.BytesIO(told.client.get("/pictures/screen?name=house.jpg").content))
    assert np.abs(np.asarray(picture, int) - Shot(yaw=20).image).mean() < 2
    told.remove_window("house.jpg")
    told.publish()
    assert Path("results/overlays/house.jpg").exists()


def test_a_released_folder_keeps_its_numbers_until_an_outline_is_drawn():
    shutil.copytree(VERSION_1, ".", dirs_exist_ok=True)
    before, reviewer = files(), Reviewer("results")
    stored = next(row for row in table("results/summary.csv") if row["image"] == "house.jpg")
    photo = reviewer.open("house.jpg")
    figures = photo["withoutOutline"]
    assert round(figures["window_wall_ratio"], 4) == float(stored["window_wall_ratio"])
    assert "no outline" in figures["check"] and len(photo["drawing"]["objects"]) >= 27
    reviewer.publish()
    assert files() == before

    outline = {"corners": rectangle(1, 1, *np.subtract(photo["size"], 1)).tolist()}
    photo["drawing"]["walls"] = [{"outline": outline | {"origin": "labels"}, "status": "corrected"}]
    assert "no outline" not in reviewer.save(photo)["check"]
    reviewer.publish()
    row = walls()["house.jpg"]
    assert (row["source"], row["building"], row["windows"]) == ("labels", "Hall", "27")
    assert set(before.values()) <= set(files().values())  # what it replaced was set aside
    city = Path("results/cityjson/house.city.json")
    assert files().get(city) != before[city]

    found = Reviewer("results").client.get("/api/photo?name=house.jpg&original").json()
    assert found["withoutOutline"] == figures
