"""What `predict` and `measure` write."""

from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drawn_walls import Shot, rectangle, table, windows
from helpers import facade, refusal
from PIL import Image
from PIL.ExifTags import Base
from pycocotools.coco import COCO

from facade import load
from facade.results.formats import Format
from facade.structures import Size
from facade.survey.result import WallRow

SHOT = Shot(yaw=25, pitch=10, size=Size(360, 480))
ANNEX = [("wall", rectangle(12, 0, 14, 3)), ("door", rectangle(12.5, 0, 13.5, 2))]
STRAY = [("window", rectangle(-2, 4, -1, 5))]
FORMATS = [f"--format={name}" for name in Format]


def test_every_file_holds_the_same_walls_and_openings():
    SHOT.save_labelled("labels/a.jpg", ANNEX + STRAY)
    assert facade("measure", "labels", "--out=out", "--rectify", "--width-m=12", *FORMATS) == 0
    main, annex = table("out/walls.csv")
    assert list(main) == [field.name for field in fields(WallRow)]
    assert (main["windows"], main["source"], annex["doors"], annex["width_m"]) == (
        "12",
        "labels",
        "1",
        "",
    )
    assert float(main["height_m"]) == pytest.approx(9, rel=0.02)
    assert float(annex["door_wall_ratio"]) == pytest.approx(1 / 3, abs=0.02)

    (summary,) = table("out/summary.csv")
    assert (summary["windows"], summary["facade_windows"], summary["walls"]) == ("13", "12", "2")
    assert all(
        summary[key] == main[key] for key in ("window_wall_ratio", "window_area_m2", "check")
    )
    openings = table("out/openings.csv")
    glass = sum(float(row["area_m2"]) for row in openings if row["wall"] == "1")
    assert glass == pytest.approx(float(main["window_area_m2"]), abs=0.01)

    coco = COCO("out/predictions.json")
    found = [(coco.cats[item["category_id"]]["name"], item["wall"]) for item in coco.anns.values()]
    placed = [(row["label"], int(row["wall"]) if row["wall"] else None) for row in openings]
    assert found == [*placed, ("wall", 1), ("wall", 2)] and ("window", None) in found
    wall_pixels = coco.annToMask(coco.anns[len(placed) + 1]).sum()
    assert wall_pixels == pytest.approx(SHOT.mask(SHOT.wall).area, rel=0.001)

    window = Path("out/classmaps/classes.txt").read_text().split().index("window")
    assert (np.asarray(Image.open("out/classmaps/a.png")) == window).sum() > 0.19 * wall_pixels
    assert Image.open("out/frontal/a.jpg").width > Image.open("out/frontal/a.wall2.jpg").width

    for labels in ("labelme", "yolo"):
        assert facade("measure", f"out/{labels}", "--out", labels) == 0
        again = table(f"{labels}/walls.csv")
        assert [(row["windows"], row["doors"]) for row in again] == [("12", "0"), ("0", "1")]
        assert float(again[0]["window_wall_ratio"]) == pytest.approx(0.2, abs=0.005)


def test_a_sheet_gives_each_buildings_sides_and_its_own_columns_come_out_again():
    rows = {"north": 1, "south": 2, "west": 3}
    for side, count in rows.items():
        replace(SHOT, openings=windows(count, 4)).save_labelled(f"labels/{side}.jpg")
    lines = [f"{side},12,=A,{side},77,mine" for side in rows]
    Path("f.csv").write_text("\n".join(["image,width,building,azimuth,=id,note", *lines]))
    assert facade("measure", "labels", "--out=out", "--facades=f.csv") == 0
    (building,) = table("out/buildings.csv")
    ratios = [float(building[side]) for side in rows]
    assert ratios == pytest.approx([1 / 15, 2 / 15, 3 / 15], abs=0.005)
    assert (building["building"], building["east"], building["note"]) == ("'=A", "", "")
    assert (building["'=id"], building["sheet_note"]) == ("77", "mine")
    assert [(row["azimuth"], row["'=id"]) for row in table("out/walls.csv")] == [
        (azimuth, "77") for azimuth in ("0.0", "180.0", "270.0")
    ]


def test_changed_labels_are_measured_anew():
    for rows in (3, 2):
        replace(SHOT, openings=windows(rows, 4)).save_labelled("labels/a.jpg")
        assert facade("measure", "labels", "--out=out") == 0
    assert [table(f"{out}/walls.csv")[0]["windows"] for out in ("out", "out/earlier-1")] == [
        "8",
        "12",
    ]


def test_results_among_the_labels_are_refused(capsys):
    SHOT.save_labelled("labels/a.jpg")
    assert "another --out" in refusal(capsys, "measure", "labels", "--out=labels/out")


def test_drawn_walls_take_the_models_openings(looks):
    SHOT.save("photos/a.jpg"), SHOT.save("photos/b.jpg")
    half_size = replace(SHOT, openings=[], size=Size(180, 240))
    half_size.save_labelled("labels/a.png", ANNEX[:1])
    assert facade("predict", "photos", "--out=out") == 0
    assert facade("predict", "photos", "--out=out", "--walls=labels") == 0
    walls = [(row["image"], row["source"], row["windows"]) for row in table("out/walls.csv")]
    assert walls == [("a.jpg", "labels", "12"), ("a.jpg", "labels", "0"), ("b.jpg", "model", "12")]
    assert len(looks) == 2
    assert facade("predict", "photos", "--out=out") == 0
    assert [row["source"] for row in table("out/walls.csv")] == ["model"] * 2


def test_a_stale_turn_is_ignored_and_a_true_one_costs_one_look(looks, caplog):
    exif, upright = Image.Exif(), replace(SHOT, off_centre=(0, 0.14)).image
    exif[Base.Orientation] = 6
    Path("photos").mkdir()
    Image.fromarray(upright).save("photos/stale.png", exif=exif)
    Image.fromarray(np.rot90(upright)).save("photos/true.png", exif=exif)
    assert facade("predict", "photos", "--out=out") == 0
    stale, true = table("out/summary.csv")
    assert stale | {"image": "true.png", "note": ""} == true and true["storeys"] == "3"
    assert "tag was ignored" in stale["note"] and "stale.png" in caplog.text and len(looks) == 3
    assert facade("predict", "photos", "--out=out", "--format=labelme") == 0
    assert Image.open("out/labelme/stale.jpg").size == (480, 360)


def test_python_gives_the_rows_of_walls_csv(looks):
    paths = [SHOT.save(f"photos/{name}.jpg") for name in "ab"]
    assert facade("predict", "photos", "--out=out", "--storey-height-m=3") == 0
    predictor, written = load(), pd.read_csv("out/walls.csv")
    frame = pd.DataFrame(predictor("photos", storey_height_m=3))
    assert list(frame) == list(written) and list(frame.image) == ["a.jpg", "b.jpg"]
    assert np.allclose(frame.wall_area_m2, written.wall_area_m2, atol=1e-4)
    assert [row.image for row in predictor([*paths, SHOT.image])] == [*map(str, paths), "2"]

    result, seen = predictor(paths[0]), len(looks)
    sized = result.with_size(width_m=12)
    assert result.height_m is None and len(looks) == seen
    assert sized.height_m == sized.walls[0].height_m == pytest.approx(9, rel=0.02)
    assert result.frontal().width > result.frontal().height and result.frontal(2) is None


def test_the_overlay_marks_a_flagged_wall_in_yellow():
    SHOT.save_labelled("labels/a.jpg")

    def yellow_pixels(*options):
        assert facade("measure", "labels", "--out=out", *options) == 0
        overlay = np.asarray(Image.open("out/overlays/a.jpg"), int)
        return (np.abs(overlay - (255, 214, 0)).max(2) < 40).sum()

    assert yellow_pixels() == 0 and yellow_pixels("--width-m=12", "--height-m=30") > 2000
