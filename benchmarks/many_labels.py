"""Time and memory of `facade data check` on 10,000 drawn photos with 300,000 polygons."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from facade.data.synthetic import draw_facade

PHOTOS, OBJECTS = 10_000, 30


def write_coco(root: Path) -> None:
    Image.fromarray(draw_facade(0).image).save(root / "0.jpg")
    for number in range(1, PHOTOS):
        (root / f"{number}.jpg").hardlink_to(root / "0.jpg")
    shapes = [[[x, 9, x + 5, 4, x + 10, 9, x + 10, 40, x, 40]] for x in range(0, 12 * OBJECTS, 12)]
    coco = {
        "images": [
            {"id": n, "file_name": f"{n}.jpg", "height": 320, "width": 384} for n in range(PHOTOS)
        ],
        "categories": [{"id": 1, "name": "window"}],
        "annotations": [
            {"image_id": n, "category_id": 1, "segmentation": shape}
            for n in range(PHOTOS)
            for shape in shapes
        ],
    }
    (root / "labels.json").write_text(json.dumps(coco))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_coco(Path(folder))
        start = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("facade"), "data", "check", "."], cwd=folder, check=True
        )
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
        print(f"{time.perf_counter() - start:.0f} s, {peak:.2f} GB")
