from pathlib import Path

import numpy as np
import pytest
from helpers import refusal, save_image
from label_files import (
    BOX,
    CORNERS,
    PHOTO,
    RLE,
    SIZE,
    as_base64,
    coco,
    cvat,
    label_studio,
    labelme,
    mask,
    via,
    voc,
    write,
)
from label_folders import FOLDERS, OUTLINE, RECTANGLE, VIA_BOX, VOC_BOX
from PIL import ExifTags, Image

from facade.data.catalog import read_any
from facade.structures import VOID


@pytest.mark.parametrize("windows", [False, True], ids=["plain", "with a mark and CRLF"])
@pytest.mark.parametrize("name", FOLDERS)
def test_every_format_gives_the_same_window(name, windows):
    (record,) = read_any(write(FOLDERS[name], windows))
    instances = record.load().instances
    assert (instances.labels.tolist(), instances.boxes.tolist()) == (["window"], [BOX])
    assert instances.masks[0].area == 240 and record.counts == {"window": 1}


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": labelme("circle", [[30, 20], [30, 35]])},
        {"a.json": via({"name": "circle", "cx": 30, "cy": 20, "r": 15})},
        {"a.xml": cvat('ellipse cx="30" cy="20" rx="15" ry="15"')},
    ],
)
def test_circles_are_shapes(files):
    (found,) = read_any(write(files))[0].load().instances.masks
    assert found.area == pytest.approx(np.pi * 15**2, rel=0.02)


@pytest.mark.parametrize(
    "files",
    [
        {"a.xml": cvat('box xtl="15" ytl="18" xbr="45" ybr="22" rotation="45"')},
        {"a.xml": cvat('ellipse cx="30" cy="20" rx="15" ry="2" rotation="45"')},
        {"a.json": via({"name": "ellipse", "cx": 30, "cy": 20, "rx": 15, "ry": 2, "theta": 0.785})},
        {
            "p.json": label_studio(
                [{"value": {"x": 50, "y": 50, "radiusX": 25, "radiusY": 5, "rotation": 45}}]
            )
        },
        {"c.json": coco(bbox=[15, 18, 30, 4], attributes={"rotation": 45})},
    ],
)
def test_shapes_turn_clockwise(files):
    covered = read_any(write(files))[0].load().instances.union(SIZE)
    assert covered[27, 37] and not covered[12, 37]


def test_an_object_mask_parts_windows_that_touch_and_joins_a_hidden_one(caplog):
    objects = mask((128, 0, 0), (0, 0, 0))
    objects[10:20, 14:20] = (0, 128, 0)
    files = FOLDERS["cvat masks"] | {"SegmentationObject/a.png": objects}
    instances = read_any(write(files))[0].load().instances
    assert sorted(found.area for found in instances.masks) == [60, 180] and not caplog.text


def test_a_skipped_shape_is_counted_by_its_type(caplog):
    assert not read_any(write({"a.json": labelme("linestrip", CORNERS)}))[0].counts
    assert "1 shapes of type 'linestrip'" in caplog.text


@pytest.mark.parametrize("name", ["fen\\xEAtre", "fene\\u0302tre"])
def test_an_accent_is_the_same_however_it_is_spelled(name):
    files = {"labels/a.txt": OUTLINE, "data.yaml": f'val: "C:\\x"\nnames: ["{name}"]'}
    assert read_any(write(files))[0].counts == {"fenêtre": 1}


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("data.yaml", "path: /far/away/town\ntrain: images/north\nval: [images/south]\ntest:"),
        ("data.yaml", "train:\n- D:\\town\\images\\north\nval: town/list.txt"),
        ("conf/data.yaml", "train: ../town/images/north\nval: ../town/images/south"),
    ],
)
def test_data_yaml_gives_the_splits(name, places):
    files = {name: f"{places}\nnames:\n  0: window", "town/list.txt": "./images/south/c.jpg"}
    for photo in ("north/b", "south/c"):
        files |= {f"town/images/{photo}.jpg": PHOTO, f"town/labels/{photo}.txt": OUTLINE}
    assert [record.official_split for record in read_any(write(files))] == ["train", "test"]


def test_a_crowd_is_void_and_everything_skipped_is_counted(caplog):
    labels = coco(segmentation=RLE, iscrowd=1)
    labels["annotations"] += [
        {"image_id": 0, "category_id": 0, "bbox": [x, 0, 9, 9]} for x in (55, 70)
    ]
    sample = read_any(write({"c.json": labels, "images/b.jpg": PHOTO}))[0].load()
    assert (
        sample.instances.boxes.tolist() == [[55, 0, 60, 9]] and sample.class_map.ids[15, 15] == VOID
    )
    for note in (
        "1 photos without labels",
        "1 crowd",
        "1 objects clipped",
        "1 objects with no area",
    ):
        assert note in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no labels"),
        ({"c.json": '{"images": ['}, "c.json"),
        ({"c.json": coco("gone.jpg")}, "gone.jpg"),
        ({"c.json": coco(bbox=[1, 1, 2, 2], category_id=3)}, "not listed"),
        ({"c.json": coco(), "d.json": coco(bbox=[1, 1, 5, 5])}, "labelled twice"),
        ({"c.json": coco(), "more/a.jpg": PHOTO}, "may be"),
        ({"c.json": coco("b.jpg"), "b.jpg": PHOTO, **FOLDERS["via 1"]}, "two formats"),
        ({"a.json": labelme("polygon", CORNERS, imageWidth=99)}, "labels are 99 x 40"),
        ({"labels/a.txt": OUTLINE}, "class names"),
        ({"labels/a.txt": "0 6 10 30 10 30 20", "classes.txt": "window"}, "not pixels"),
        ({"masks/a.png": mask(1), "classes.txt": "window\ndoor"}, "background"),
        ({"masks/a.png": mask(5), "classes.txt": "background\nwindow"}, "value 5"),
        ({"masks/a.png": mask(1), "labelmap.txt": "door:1,1,1::\nwindow:1,1,1::"}, "same colour"),
        ({"masks/a.png": mask(1), "labelmap.txt": "door:1;1;1::"}, "not r,g,b"),
        ({"masks/a.png": mask(1), "classes.txt": ""}, "is empty"),
        ({"masks/a.png": mask(1), "_classes.csv": "Class,Value\nwindow,1"}, "'window,1'"),
        ({"c.json": coco() | {"categories": [{"id": 7, "name": None}]}}, "no label"),
        ({"labels/a.txt": OUTLINE, "data.yaml": "names: window"}, "must be a list"),
        ({"labels/a.txt": OUTLINE, "data.yaml": "names: [a]\nkpt_shape: [2, 2]"}, "poses"),
        (
            {"labels/1/a.txt": "", "labels/2/a.txt": OUTLINE, "classes.txt": "window"},
            "labelled twice",
        ),
        ({"c.json": coco("20240131-a.jpg")}, "is not in"),
        ({"b.xml": voc(VOC_BOX, name="b.jpg")}, "b.jpg is not in"),
        ({"a.json": '{"sha'}, "a.json"),
        ({"a.json": labelme("polygon", CORNERS, imageHeight=float("inf"))}, "infinity"),
        ({"a.json": labelme("polygon", CORNERS, imageHeight=60, imageWidth=40)}, "are 40 x 60"),
        ({"c.json": coco(segmentation={"size": SIZE, "counts": [2401, -1]})}, "negative"),
        ({"b.csv": "a.jpg,1,1,x,5,door\na.jpg,1,1,5,5,door"}, "'x'"),
        ({"b.csv": "a.jpg,30,20,5,5,window"}, "x, y, w, h"),
        ({"a.json": labelme("mask", CORNERS, mask=as_base64(np.ones((99, 99), bool)))}, "larger"),
        ({"c.json": coco(segmentation=[[0, 0, 60, 40] * 20_000])}, "longer than the limit"),
    ],
)
def test_what_is_ambiguous_or_broken_gets_one_line(files, cause, capsys):
    assert cause in refusal(capsys, "data", "check", write(files), "--json")


def test_lists_of_photos_give_the_splits():
    lists = {"ImageSets/train.txt": "a", "valid.txt": "data/obj/b.jpg", "images/b.jpg": PHOTO}
    records = read_any(write(FOLDERS["masks"] | lists | {"masks/b.png": mask(1)}))
    assert [record.official_split for record in records] == ["train", "test"]


def test_a_photo_cut_short_fails_the_check(capsys):
    photo = write({"c.json": coco()}) / "images/a.jpg"
    photo.write_bytes(photo.read_bytes()[:-20])
    assert "a.jpg" in refusal(capsys, "data", "check", "set", "--json")


def test_half_a_photo_with_an_end_marker_fails_the_check(capsys):
    photo = write({"c.json": coco()}) / "images/a.jpg"
    photo.write_bytes(photo.read_bytes()[:-42] + b"\xff\xd9")
    assert "truncated" in refusal(capsys, "data", "check", "set", "--json")


def test_a_label_files_encoding_is_not_guessed(capsys):
    (write({}) / "a.json").write_bytes('{"shapes": [{"label": "窗户"}]}'.encode("gbk"))
    assert "a.json is not UTF-8 text; save it as UTF-8" in refusal(capsys, "data", "check", "set")


def test_unnamed_regions_are_skipped_unless_all_are_so(caplog):
    unnamed = {"shape_attributes": VIA_BOX, "region_attributes": {}}
    labels = via(VIA_BOX)
    labels["a.jpg123"]["regions"].append(unnamed)
    assert read_any(write({"v.json": labels}))[0].counts == {"window": 1}
    assert "1 unnamed regions, skipped" in caplog.text
    labels["a.jpg123"]["regions"][0] = unnamed
    assert read_any(write({"v.json": labels}))[0].counts == {"object": 2}
    no_category = coco(bbox=[6, 10, 24, 10], category_id=None) | {"categories": []}
    assert read_any(write({"v.json": no_category}))[0].counts == {"object": 1}


def test_a_label_file_with_no_photo_is_named(caplog):
    assert len(read_any(write(FOLDERS["yolo"] | {"labels/b.txt": OUTLINE}))) == 1
    assert "1 label files with no photo, such as set/labels/b.txt" in caplog.text


@pytest.mark.parametrize(("beside", "is_the_photo"), [(mask(1), False), (PHOTO + 2, True)])
def test_a_mask_does_not_stand_in_for_the_photo_inside_labelme(beside, is_the_photo):
    labels = labelme("polygon", CORNERS, imagePath="b.png", imageData=as_base64(PHOTO))
    (record,) = read_any(write({"b.json": labels, "b.png": beside}))
    assert bool(record.photo) == is_the_photo and record.load().image.min() >= 128


def test_label_studio_finds_a_turned_photo_whose_name_it_changed():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    save_image(Path("set/my house (2).jpg"), PHOTO, exif=exif)
    labels = label_studio([RECTANGLE], image="/data/upload/1/0a1b2c3d-my_house_2.jpg")
    (record,) = read_any(write({"p.json": labels}))
    assert record.load().instances.boxes.tolist() == [[4, 15, 20, 30]]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("c.json", "a.jpg"),
        ("labels/c.json", "a.jpg"),
        ("deep/labels/c.json", "images/a.jpg"),
        ("deep/labels/c.json", "..\\..\\images\\a.jpg"),
    ],
)
def test_one_label_file_is_read_alone(name, written, monkeypatch):
    path = write({name: coco(written), Path(name).with_stem("d"): coco(bbox=[1, 1, 2, 2])}) / name
    monkeypatch.chdir(path.parent)
    (record,) = read_any(Path(path.name))
    assert (record.name, record.load().instances.boxes.tolist()) == ("a", [BOX])


@pytest.mark.parametrize(
    "facts",
    [
        {"storeys": 4, "main": True},
        {"flags": {"main": True, "3 storeys": False, "4 storeys": True}},
        {"storeys": 3, "description": "Storeys: 4", "attributes": {"main": "true"}},
    ],
)
def test_a_wall_in_labelme_has_its_corners_its_storeys_and_its_place(facts):
    corners = [[0.1, 0.2], [9.3, 1], [9, 9], [0, 9]]
    labels = labelme("polygon", CORNERS)
    labels["shapes"] = [
        {"label": "Building", "points": CORNERS},
        {"label": "wall", "points": corners} | facts,
    ]
    main, other = read_any(write({"a.json": labels}))[0].load().walls
    assert (main.outline.tolist(), main.storeys, other.storeys) == (corners, 4, None)


def test_a_far_reaching_polygon_is_clipped_before_it_is_filled():
    star = [[30, 20], [999_999, 20], [999_999, 999_999], [30, 999_999]]
    (record,) = read_any(write({"c.json": coco(segmentation=[np.ravel(star).tolist()])}))
    (found,) = record.load().instances.masks
    assert (found.box, found.area) == ((30, 20, 60, 40), 600)
