"""From photos to the tables and files of buildings."""

import json
from pathlib import Path

import numpy as np
import pytest
from drawn_streets import StreetShot, house, position, save_footprints
from drawn_walls import Shot, table
from helpers import facade
from pycocotools.coco import COCO

from facade.results.catalogue import Catalogue
from facade.results.store import Store
from facade.structures import Size

HOUSES = [house("way/1", -6, 16, 6, 26), house("2", -9, -22, 9, -12, storeys=2)]
MODELS = "--format=idf", "--format=hbjson", "--format=cityjson"
SMALL = Shot(size=Size(180, 240))


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*"))


def test_photos_and_footprints_give_models_with_nothing_typed(looks):
    StreetShot(HOUSES, error=(3, -2, 12)).save("photos/a.jpg")
    StreetShot(HOUSES, (3, 0), -10).save("photos/b.jpg")
    save_footprints("f.geojson", HOUSES)
    assert facade("predict", "photos", "--footprints=f.geojson", *MODELS, "--out=out") == 0
    assert files("out/idf") + files("out/hbjson") == ["way_1.idf", "way_1.hbjson"]
    (building,), sides = table("out/buildings.csv"), table("out/sides.csv")
    figures = [float(building[key]) for key in ("south", "south_wall_m2", "height_m", "storeys")]
    assert figures == pytest.approx([0.2, 108, 9, 3], rel=0.05)
    assert sorted(side["basis"] for side in sides) == ["assumed"] * 3 + ["measured"]
    line, _ = json.loads(Path("out/walls.geojson").read_text())["features"]
    assert list(line["properties"]) == list(table("out/walls.csv")[0])
    ends = np.array([position(-6, 16), position(6, 16)])[:, ::-1]
    assert np.array(line["geometry"]["coordinates"]) == pytest.approx(ends, abs=1e-7)

    # The sheet's position wins, the footprints are remembered, and the network does not run again.
    latitude, longitude = position(300, 0)
    Path("f.csv").write_text(
        "image,lat,lon" + "".join(f"\n{n},{latitude},{longitude}" for n in "ab")
    )
    assert facade("predict", "photos", "--facades=f.csv", "--out=out") == 0
    assert [row["building"] for row in table("out/walls.csv")] == ["", ""]
    assert (len(looks), files("out/idf"), files("out/earlier-1/idf")) == (2, [], ["way_1.idf"])


def test_a_building_reads_only_its_own_photos_when_its_turn_comes(looks):
    for name in "abc":
        SMALL.save(f"photos/{name}.jpg")
    Path("f.csv").write_text("image,building\na,Mill\nb,Barn\nc,Mill")
    assert facade("predict", "photos", "--facades=f.csv", "--out=out") == 0
    store, asked = Store(Path("out")), []

    def read(names):
        asked.append(names)
        return store.records(names)

    buildings = iter(Catalogue(store.records(), read).buildings)
    assert (next(buildings).name, asked) == ("Barn", [["b.jpg"]])
    assert [wall.image for wall in next(buildings).walls] == ["a.jpg", "c.jpg"]


def test_a_labelled_panorama_keeps_its_own_pixels_and_joins_the_seam(looks):
    shot = StreetShot(HOUSES, heading=5, lens_mm=None)
    shot.save_labelled("labels/a.jpg")
    save_footprints("f.geojson", HOUSES)
    options = "--footprints=f.geojson", "--rectify", "--format=labelme"
    assert facade("measure", "labels", *options, "--out=out") == 0
    assert facade("measure", "out/labelme", "--out=again") == 0
    assert facade("predict", "labels", "--walls=labels", "--out=found") == 0
    assert [row["windows"] for row in table("found/walls.csv")] == ["12", "12"]
    sides = {side.house.name: side for side, _ in shot.walls}
    for row, again in zip(table("out/walls.csv"), table("again/walls.csv"), strict=True):
        side = sides.pop(row["building"])
        assert int(row["windows"]) == int(again["windows"]) == len(side.windows)
        figures = [float(row[key]) for key in ("width_m", "height_m", "window_wall_ratio")]
        assert figures == pytest.approx([side.width, side.house.height, side.ratio], rel=0.05)
    assert not sides
    coco = COCO("out/predictions.json")
    across = coco.annToMask(coco.dataset["annotations"][-1])
    assert across.shape == shot.size and across[390, [0, 800, -1]].tolist() == [1, 0, 1]
    assert files("out/frontal") == ["a.jpg", "a.wall2.jpg"]


def test_each_building_gets_a_file_of_its_own_inside_the_folder(caplog):
    names = {"a": "../x", "b": "..\\x", "c": "nul", "d": "sub_e", "sub/e": "", "f": "", "g": "Shed"}
    for photo in names:
        SMALL.save_labelled(f"labels/{photo}.png")
    rows = [f"{photo},{name},{'' if photo == 'g' else 12}" for photo, name in names.items()]
    Path("f.csv").write_text("\n".join(["image,building,width", *rows]))
    assert facade("measure", "labels", "--facades=f.csv", "--format=idf", "--out=out") == 0
    stems = "_._x", "_._x_2", "f", "nul_", "sub/e", "sub_e"
    assert files("out/idf") == [f"{stem}.idf" for stem in stems]
    assert len(table("out/buildings.csv")) == 7
    assert "Shed gets no model: it has no size: give a width" in caplog.text
