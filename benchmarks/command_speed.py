"""The `facade` command against its imports and against Python: `command_speed.py`."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from PIL import Image
from timing import FACADE, cmp_photos, seconds

import facade
from facade.structures import Size

PHOTOS = 200
run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def main(folder: Path) -> None:
    print(f"--help: {seconds(run, [[FACADE, '--help']] * 5):.2f} s")
    photos = (2 * cmp_photos(Size(866, 1155)))[:PHOTOS]
    for number, photo in enumerate(photos):
        Image.fromarray(photo).save(folder / f"{number}.jpg", quality=90)

    def predict(inputs: Path) -> None:
        with tempfile.TemporaryDirectory() as out:
            run([FACADE, "predict", inputs, "--out", out])

    imports = seconds(run, [[sys.executable, "-c", "import torch, facade.models"]] * 3)
    cold = seconds(predict, [folder / "0.jpg"] * 3)
    print(f"one photo from a cold start: {cold:.1f} s; importing torch and timm: {imports:.1f} s")

    predictor = facade.load()
    predictor(photos[0])
    start = time.perf_counter()
    for photo in photos:
        predictor(photo)
    middle = time.perf_counter()
    predict(folder)
    python, command = PHOTOS / (middle - start), PHOTOS / (time.perf_counter() - middle)
    print(f"photos a second: {python:.1f} in Python, already decoded; {command:.1f} by command,")
    print(f"  with its start and its files: {command / python:.0%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
