import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from facade import cli
from facade.structures import ClassMap, Instances, Mask, Sample, Size
from facade.training.config import RunConfig, checked, composed
from facade.training.start import starting_model

TRAIN = [sys.executable, str(Path(__file__).parents[1] / "train.py")]
REGIONS = ("other", "facade", "window", "door")
TINY = [
    "resizing.side=128",
    "schedule.batch_size=2",
    "data.limit=3",
    "pretrained=false",
    "trainer.accelerator=cpu",
    "trainer.max_steps=2",
]
TINY_DENSE = ["model=dense", "augment.crop=60", *TINY]


def untrained(*overrides):
    torch.manual_seed(0)
    return starting_model(checked(RunConfig, composed("pretrained=false", *overrides)))


def boxes_as_instances(boxes, size, labels=None, scores=None):
    masks = [Mask.from_box(box, Size(*size)) for box in boxes]
    found = Instances.from_masks(masks, labels or ["window"] * len(boxes))
    return (
        found if scores is None else Instances(found.boxes, found.labels, np.array(scores), masks)
    )


def wall(boxes, size=(128, 160), labels=None, name="wall", labelled=REGIONS):
    """A light wall with a dark opening in each box."""
    instances = boxes_as_instances(boxes, size, labels)
    image, ids = np.full((*size, 3), 200, np.uint8), np.ones(size, np.uint8)
    for label, mask in zip(instances.labels, instances.masks, strict=True):
        image[mask.slices], ids[mask.slices] = 30, REGIONS.index(label)
    return Sample(name, "walls", image, instances, ClassMap(ids, REGIONS), frozenset(labelled))


def grid(rows, columns, step=(30, 40), window=(14, 22), origin=(8, 9)):
    corners = [
        (origin[0] + column * step[0], origin[1] + row * step[1])
        for row in range(rows)
        for column in range(columns)
    ]
    return [(x, y, x + window[0], y + window[1]) for x, y in corners]


def save_image(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.asarray(pixels, np.uint8)).save(path, **options)
    return path


def write_coco(folder, annotations, photos=1, size=(40, 60), categories=None):
    for number in range(photos):
        save_image(folder / f"{folder.name}{number}.jpg", np.full((*size, 3), 128))
    coco = {
        "images": [
            {"id": n, "file_name": f"{folder.name}{n}.jpg", "height": size[0], "width": size[1]}
            for n in range(photos)
        ],
        "categories": categories or [{"id": 0, "name": "window"}],
        "annotations": [
            {"id": n, "image_id": 0, "category_id": 0} | item for n, item in enumerate(annotations)
        ],
    }
    (folder / "labels.json").write_text(json.dumps(coco))


def facade(*arguments):
    """Run the command in this process, and return its exit status."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "argv", ["facade", *map(str, arguments)])
        patch.setenv("HYDRA_FULL_ERROR", "1")
        cli.main()
    return stop.value.code or 0


def refusal(capsys, *arguments):
    """The one line with which the command fails."""
    capsys.readouterr()
    assert facade(*arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    return line


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def metrics(folder):
    return json.loads((Path(folder) / "metrics.json").read_text())
