"""Time and peak memory of `facade predict` on large photos and on many: `large_inputs.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from timing import FACADE, cmp_photos, mosaic

from facade.images import resize
from facade.structures import Array, Size

# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(name: str, photo: Array, copies: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(photo).save(Path(folder, "0.jpg"))
        for number in range(1, copies):
            os.link(Path(folder, "0.jpg"), Path(folder, f"{number}.jpg"))
        command = [FACADE, "predict", folder, "--out", f"{folder}/out"]
        start = time.perf_counter()
        kilobytes = int(subprocess.check_output([sys.executable, "-c", MEASURE, *command]))
        windows = Path(folder, "out/summary.csv").read_text().splitlines()[1].split(",")[1]
        taken = time.perf_counter() - start
        print(f"{name}: {taken:.1f} s, {kilobytes / 1e6:.2f} GB, {windows} windows")


def main() -> None:
    photos = cmp_photos(Size(750, 1000))
    run("one facade, 12 megapixels", resize(photos[0], Size(3000, 4000)))
    run("16 facades, 12 megapixels", mosaic(photos, 4, 4))
    run("135 facades, 101 megapixels", mosaic(photos, 9, 15))
    for copies in (1, 100, 1000):
        run(f"{copies} x 0.75 megapixels", photos[0], copies)


if __name__ == "__main__":
    main()
