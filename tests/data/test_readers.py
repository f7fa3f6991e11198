import gzip
import logging

import numpy as np
import pytest
from helpers import save_image, write_coco
from PIL import Image

from facade.data.catalog import SOURCES
from facade.data.datasets import DataConfig, load_parts
from facade.data.readers.class_maps import ECP_COLOURS
from facade.errors import FacadeError
from facade.structures import VOID
from facade.training.config import composed

PHOTO = np.full((40, 60, 3), 128)
WINDOWS = [[5, 10, 15, 20], [15, 20, 25, 30]]  # they touch at a corner, so are two


def labels(wall, window, void):
    pixels = np.array([[wall] * 60] * 40)
    for x0, y0, x1, y1 in [*WINDOWS, (50, 2, 53, 5)]:  # the last is too small to be a window
        pixels[y0:y1, x0:x1] = window
    pixels[-1] = void
    return pixels


COLOURED = labels(ECP_COLOURS["facade"], ECP_COLOURS["window"], (0, 0, 0))
LAYOUTS = [
    ("cmp", "extended/cmp_x0001.jpg", "extended/cmp_x0001.png", labels(2, 3, 0)),
    (
        "etrims",
        "v1/images/08_etrims-ds/a.jpg",
        "v1/annotations/08_etrims-ds/a.png",
        labels(1, 8, 0),
    ),
    ("ecp", "cvpr2010/images/a.jpg", "ECP_newAnnotations/a_mask.png", COLOURED),
    (
        "graz50",
        "graz50_facade_dataset/images/a.png",
        "graz50_facade_dataset/labels_full/a.png",
        COLOURED,
    ),
    ("ruemonge", "images/a.JPG", "labels/a.png", COLOURED),
    ("artdeco", "images/a.png", "labels/a.txt", labels(4, 3, -1)),
    ("artdeco", "images/a.jpg", "labels/a.txt.gz", labels(4, 3, -1)),
]


def write(root, photo, label, pixels):
    save_image(root / photo, PHOTO)
    if ".txt" in label:
        (root / label).parent.mkdir()
        with (gzip.open if label.endswith("gz") else open)(root / label, "wt") as file:
            np.savetxt(file, pixels, "%d")
    else:
        save_image(root / label, pixels)


def parts(*overrides, split="paper"):
    return load_parts(DataConfig(**composed(*overrides).data), split)


@pytest.mark.parametrize(("name", "photo", "label", "pixels"), LAYOUTS)
def test_each_layout_gives_instances_and_a_class_map(tmp_path, name, photo, label, pixels):
    write(tmp_path, photo, label, pixels)
    (record,) = SOURCES[name].read(tmp_path)
    sample = record.load()
    assert sample.instances.boxes.tolist() == WINDOWS
    assert sample.class_map.where("window").sum() == 209
    assert sample.class_map.where("facade")[0, 0]
    assert (sample.class_map.ids[-1] == VOID).all()


def test_cmp_boxes_come_from_the_xml_whose_x_is_the_row(tmp_path):
    write(tmp_path, "cmp_b0001.jpg", "cmp_b0001.png", labels(2, 3, 1))
    points = "<points><x>{}</x><x>{}</x><y>{}</y><y>{}</y></points>"
    box = f"<object>\r{points}\r<labelname>\rwindow\r</labelname></object>\r"
    (tmp_path / "cmp_b0001.xml").write_text(box.format(0.25, 0.5, 0.1, 1) + box.format(*[0.5] * 4))
    assert SOURCES["cmp"].read(tmp_path)[0].load().instances.boxes.tolist() == [[6, 10, 60, 20]]


def test_labels_that_disagree_with_the_upright_photo_name_their_file(tmp_path):
    write(tmp_path, "images/a.jpg", "labels/a.png", COLOURED)
    exif = Image.Exif()
    exif[0x0112] = 6
    save_image(tmp_path / "images/a.jpg", PHOTO, exif=exif)
    with pytest.raises(FacadeError, match=r"a\.png: the labels are 60 x 40"):
        SOURCES["ruemonge"].read(tmp_path)[0].load()


def test_coco_with_ids_from_zero_no_info_and_degenerate_shapes(tmp_path, caplog):
    shapes = [
        {"segmentation": [[-1, 5, 10, 5, 10, 15, -1, 15]]},
        {"segmentation": [[1, 1, 9, 9]]},
        {"bbox": [30, 5, 0, 10]},
        {"bbox": [30, 5, 10, 10], "category_id": 7},
    ]
    categories = [{"id": 0, "name": "Window"}, {"id": 7, "name": "balcony-fence"}]
    write_coco(tmp_path / "train", shapes, categories=categories)
    instances = SOURCES["street"].read(tmp_path)[0].load().instances
    assert instances.boxes.tolist() == [[0, 5, 10, 15], [30, 5, 40, 15]]
    assert instances.labels.tolist() == ["window", "balcony"]
    assert ["2 objects with no area" in message for message in caplog.messages] == [True]


def test_of_the_authors_overlapping_files_only_the_whole_set_is_read(tmp_path):
    folder = tmp_path / "data/deepwindows/train"
    for name, windows in {"ALL": 2, "CMP": 1}.items():
        write_coco(folder, [{"bbox": [1, 1, 9, 9]}] * windows)
        (written,) = (path for path in folder.glob("*.json") if "Window" not in path.name)
        written.rename(folder / f"Window_Instances_{name}_train.json")
    (record,) = SOURCES["deepwindows"].read(folder.parent)
    assert record.counts == {"window": 2}


def test_the_authors_val_folder_is_our_test(tmp_path):
    write_coco(tmp_path / "data/deepwindows/train", [{"bbox": [1, 1, 9, 9]}], photos=10)
    write_coco(tmp_path / "data/deepwindows/val", [], photos=3)
    assert [len(part) for part in parts("data=deepwindows").values()] == [9, 1, 3]


def test_merged_joins_what_is_present_and_says_which(tmp_path, caplog):
    for name, *files in LAYOUTS[1:3]:
        write(tmp_path / "data" / name, *files)
    with caplog.at_level(logging.INFO, "facade"):
        assert {record.group for record in parts("data=merged")["train"]} == {"etrims", "ecp"}
    assert "etrims (1), ecp (1); not found: cmp, graz50, ruemonge, artdeco" in caplog.text


@pytest.mark.parametrize(
    ("name", "advice"), [("cmp", "data download cmp"), ("ruemonge", "authors")]
)
def test_a_missing_set_says_how_to_get_it(name, advice):
    with pytest.raises(FacadeError, match=advice):
        parts(f"data={name}")


def test_an_edited_label_file_is_seen(tmp_path):
    write(tmp_path / "data/ecp", *LAYOUTS[2][1:])
    assert len(parts("data=ecp")["train"][0].load().instances) == 2
    save_image(tmp_path / "data/ecp" / LAYOUTS[2][2], COLOURED * 0)
    assert len(parts("data=ecp")["train"][0].load().instances) == 0


def test_etrims_folds_see_the_facade_alone(tmp_path):
    pixels = np.full((40, 60), 6)
    pixels[5:30, 10:50] = 1
    write(tmp_path / "data/etrims", *LAYOUTS[1][1:3], pixels)
    assert parts("data=etrims", split="fold0")["test"][0].load().size == (25, 40)
    assert parts("data=etrims")["train"][0].load().size == (40, 60)
