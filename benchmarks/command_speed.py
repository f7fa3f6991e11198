"""The `facade` command against its imports and against Python: `command_speed.py [WEIGHTS]`."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from timing import FACADE, cmp_photos, seconds

import facade
from facade.structures import Array, Size

PHOTOS, DISTINCT, PHONE = 200, 20, Size(3000, 4000)
run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def phone_photos() -> list[Array]:
    """CMP's facades at 12 megapixels, with a sensor's grain, which is what makes decoding slow."""
    grain = np.random.default_rng(0).integers(0, 12, (*PHONE, 3), np.uint8)
    return [cv2.add(photo, grain) for photo in cmp_photos(PHONE, every=6)[:DISTINCT]]


def predict(inputs: Path, weights: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        run([FACADE, "predict", inputs, "--out", out, "--weights", weights])


def cold_start(folder: Path) -> None:
    Image.fromarray(cmp_photos(every=200)[0]).save(photo := folder / "one.jpg", quality=90)
    imports = seconds(run, [[sys.executable, "-c", "import torch, torchvision, timm"]] * 3)
    cold = seconds(partial(predict, weights="fast"), [photo] * 3)
    print(f"one photo from a cold start: {cold:.1f} s; importing PyTorch and timm: {imports:.1f} s")


def many_photos(folder: Path, weights: str) -> None:
    photos, predictor = phone_photos(), facade.load(weights)
    for number, photo in enumerate(photos):
        Image.fromarray(photo).save(folder / f"{number}.jpg", quality=90)
    for number in range(DISTINCT, PHOTOS):
        (folder / f"{number}.jpg").hardlink_to(folder / f"{number % DISTINCT}.jpg")
    predictor(photos[0])
    start = time.perf_counter()
    for photo in photos:
        predictor(photo)
    middle = time.perf_counter()
    predict(folder, weights)
    python, command = DISTINCT / (middle - start), PHOTOS / (time.perf_counter() - middle)
    print(f"photos a second: {python:.1f} in Python, already decoded; {command:.1f} by command,")
    print(f"  with its start and its files: {command / python:.0%}")


def main(weights: str = "shipped") -> None:
    for measure in (cold_start, partial(many_photos, weights=weights)):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
