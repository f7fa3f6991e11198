import base64
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import TINY_DENSE, facade, metrics, refusal, save_image, write_coco
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from facade.data.catalog import read_any
from facade.data.synthetic import draw_facade
from facade.inference.weights import load_weights
from facade.outputs.labels import write_labelme
from facade.structures import VOID, Mask, Size

SIZE = Size(40, 60)
PHOTO = np.full((*SIZE, 3), 128, np.uint8)
BOX, CORNERS = [6, 10, 30, 20], [[6, 10], [30, 10], [30, 20], [6, 20]]
RLE = Mask.from_box(BOX, SIZE).rle(SIZE)


def as_base64(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def coco(name="a.jpg", **shape):
    return {
        "images": [{"id": 0, "file_name": name, "height": 40, "width": 60}],
        "categories": [
            {"id": 0, "name": "window"},
            {"id": 7, "name": "Window "},
            {"id": 9, "name": "unused"},
        ],
        "annotations": [
            {"id": 0, "image_id": 0, "category_id": 7} | (shape or {"bbox": [6, 10, 24, 10]})
        ],
    }


def labelme(kind, points, **more):
    shape = {
        "label": "Window",
        "shape_type": kind,
        "points": points,
        "mask": more.pop("mask", None),
    }
    return {
        "shapes": [shape],
        "imagePath": "..\\photos\\a.jpg",
        "imageHeight": 40,
        "imageWidth": 60,
    } | more


def via(shape, attributes=None, version=2):
    region = {"shape_attributes": shape, "region_attributes": attributes or {"kind": "window"}}
    return {
        "a.jpg123": {"filename": "a.jpg", "regions": [region] if version == 2 else {"0": region}}
    }


def cvat(shape):
    image = f'<image name="a.jpg" width="60" height="40"><{shape} label="window"/></image>'
    return f"<annotations>{image}</annotations>"


def mask(value, background=0):
    pixels = np.array([[background] * 60] * 40, np.uint8)
    pixels[10:20, 6:30] = value
    return pixels


OUTLINE = "0 0.1 0.25 0.5 0.25 0.5 0.5 0.1 0.5"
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
    "via 1": {
        "via.json": via({"name": "rect", "x": 6, "y": 10, "width": 24, "height": 10}, version=1)
    },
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
}


def write(files, windows=False):
    root = Path("set")
    save_image(root / "images/a.jpg", PHOTO)
    for name, content in (files | {".DS_Store": "x", "labels.cache": "x"}).items():
        if isinstance(content, np.ndarray):
            save_image(root / name, content)
            continue
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(
            text, "utf-8-sig" if windows else "utf-8", newline="\r\n" if windows else "\n"
        )
    return root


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


def test_check_shows_counts_twins_and_a_sheet(capsys):
    write_coco(Path("set/train"), [{"bbox": [1, 1, 9, 9]}] * 2, photos=3)
    write_coco(Path("set/valid"), [{"bbox": [1, 1, 9, 9]}])
    assert facade("data", "check", "set", "--json") == 0
    assert json.loads(capsys.readouterr().out) == {"images": 4, "instances": {"window": 3}}
    assert facade("data", "check", "set") == 0
    assert "valid0.jpg" in capsys.readouterr().out and Path("contact_sheet.jpg").exists()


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
