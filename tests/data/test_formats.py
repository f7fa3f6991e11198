import numpy as np
import pytest
from helpers import refusal
from label_files import (
    BOX,
    CORNERS,
    PHOTO,
    RLE,
    SIZE,
    as_base64,
    coco,
    cvat,
    labelme,
    mask,
    via,
    write,
)

from facade.data.catalog import read_any
from facade.structures import VOID

OUTLINE = "0 0.1 0.25 0.5 0.25 0.5 0.5 0.1 0.5"
VIA_BOX = {"name": "rect", "x": 6, "y": 10, "width": 24, "height": 10}
WITH_A_POINT = coco()
WITH_A_POINT["annotations"] += coco(segmentation=[[]], bbox=[], keypoints=[1, 1, 2])["annotations"]
FOLDERS = {
    "coco polygon": {"c.json": coco(segmentation=[np.ravel(CORNERS).tolist()])},
    "coco rle": {"annotations/instances_default.json": coco(segmentation=RLE)},
    "cvat coco mask": {"c.json": coco(segmentation=RLE, iscrowd=1, attributes={})},
    "coco plain rle": {
        "c.json": coco(segmentation={"size": SIZE, "counts": [250, *[10, 30] * 23, 10, 1220]})
    },
    "coco box, Windows path": {"result.json": coco("C:\\Users\\x\\A.JPG")},
    "label studio": {"result.json": coco("/data/local-files/?d=x%2Fa.jpg")},
    "labelme polygon": {"a.json": labelme("polygon", CORNERS)},
    "labelme rectangle": {"a.json": labelme("rectangle", [[30, 20], [6, 10]])},
    "labelme mask": {
        "a.json": labelme("mask", [[6, 10], [29, 19]], mask=as_base64(np.ones((10, 24), np.uint8)))
    },
    "labelme embedded": {
        "b.json": labelme("polygon", CORNERS, imagePath="b.png", imageData=as_base64(PHOTO))
    },
    "via 1": {"via.json": via(VIA_BOX, version=1)},
    "via 2 project": {
        "via.json": {
            "_via_img_metadata": via(
                {
                    "name": "polygon",
                    "all_points_x": [6, 30, 30, 6],
                    "all_points_y": [10, 10, 20, 20],
                },
                {"class": {"window": True}, "remark": "old"},
            )
        }
    },
    "cvat polygon": {"a.xml": cvat('polygon points="6,10;30,10;30,20;6,20"')},
    "cvat turned box": {"a.xml": cvat('box xtl="13" ytl="3" xbr="23" ybr="27" rotation="90"')},
    "cvat mask": {"a.xml": cvat('mask rle="24, 240" left="6" top="9" width="24" height="11"')},
    "yolo": {
        "labels/a.txt": OUTLINE + "\n\n",
        "data.yaml": 'train: "D:\\x\\images"\nnames: [Window]',
    },
    "yolo box": {"labels/a.txt": "1 0.3 0.375 0.4 0.25", "classes.txt": "door\nwindow\n"},
    "masks": {"masks/a.png": mask(2), "classes.txt": "background\ndoor\nwindow"},
    "black and white": {"masks/a.png": mask(255), "classes.txt": "_background_\nwindow"},
    "roboflow masks": {
        "images/a_mask.png": mask(1),
        "_classes.csv": "Pixel Value, Class\n0, background\n1, window",
    },
    "cvat masks": {
        "SegmentationClass/a.png": mask((9, 8, 7), (0, 0, 0)),
        "labelmap.txt": "# label:color_rgb:parts:actions\nbackground:0,0,0::\nwindow:9,8,7::",
    },
    "cvat coco turned box": {
        "c.json": coco(segmentation=[], bbox=[13, 3, 10, 24], attributes={"rotation": 90.0})
    },
    "cvat early mask": {"a.xml": cvat('mask rle="0, 240" left="6" top="10" width="23" height="9"')},
    "cvat group with a mask": {
        "a.xml": cvat(
            'mask rle="0, 120" left="6" top="10" width="24" height="5" group_id="1"',
            'box xtl="6" ytl="15" xbr="30" ybr="20" group_id="1"',
            'mask rle="0" left="0" top="0" width="1" height="1"',
        )
    },
    "via coco with a point": {"c.json": WITH_A_POINT},
    "label studio without its copies": {
        "result.json": coco()
        | {"images": [{"id": 0, "file_name": "images/0f3a9c1e__7be2d410-a.jpg", "height": None}]}
    },
    "label studio yolo": {
        "labels/7be2d410-a.txt": OUTLINE,
        "classes.txt": "door\nwindow\n",
        "notes.json": {"categories": [{"id": "1", "name": "door"}, {"id": 0, "name": "window"}]},
    },
    "labelme moved mask": {
        "a.json": labelme(
            "mask", [[5.7, 9.6], [28.7, 18.6]], mask=as_base64(np.ones((10, 24), bool))
        )
    },
    "via numbered options": {
        "via.json": {
            "_via_img_metadata": via(VIA_BOX, {"kind": "2"}),
            "_via_attributes": {"region": {"kind": {"options": {"1": "Door", "2": "Window"}}}},
        }
    },
    "labelme voc": {
        "SegmentationClass/a.png": mask(1),
        "SegmentationObject/a.png": mask(1),
        "SegmentationClassVisualization/a.jpg": PHOTO,
        "labels.txt": "__ignore__\n_background_\nwindow",
    },
    "labelme sizes as text": {"a.json": labelme("polygon", CORNERS, imageHeight="40")},
    "roboflow masks from a spreadsheet": {
        "images/a_mask.png": mask(1),
        "_classes.csv": 'Pixel Value;Class\n0; background\n;\n"1";"window";a remark',
    },
    "labelmap without colours": {
        "SegmentationClass/a.png": mask(2),
        "labelmap.txt": "background:::\n\nignore:::\nwindow:::",
    },
}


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
        ({"c.json": coco(), "d.json": coco()}, "labelled twice"),
        ({"c.json": coco(), "more/a.jpg": PHOTO}, "may be"),
        ({"c.json": coco(), **FOLDERS["via 1"]}, "two formats"),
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
        ({"labels/1/a.txt": "", "labels/2/a.txt": "", "classes.txt": "window"}, "labelled twice"),
        ({"c.json": coco("20240131-a.jpg")}, "is not in"),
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
