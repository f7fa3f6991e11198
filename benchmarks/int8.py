"""An export in 8 bits against the same in 32, on CMP: `int8.py [WEIGHTS]`."""

import sys
import tempfile
from pathlib import Path

from measures import window_ap
from timing import CMP, cmp_photos, seconds

import facade
from facade.data.datasets import load_parts
from facade.deploy.export import export


def main(weights: str = "shipped") -> None:
    parts, photos = load_parts(CMP, "paper"), cmp_photos(every=10)
    samples = [record.load() for record in parts["test"][::2]]
    own = [record.photo for record in parts["train"][::20] if record.photo]
    kinds = {"32 bits": (False, []), "8 bits": (True, []), "8 bits, calibrated": (True, own)}
    times = []
    for name, (int8, calibration) in kinds.items():
        with tempfile.TemporaryDirectory() as folder:
            path = export(weights, "openvino", Path(folder), int8, calibration)
            times.append(seconds(facade.load(path), photos))
            score = window_ap(facade.load(path, min_score=0.05, tile=0), samples)
        speed = f"{1000 * times[-1]:.0f} ms, {times[0] / times[-1]:.2f} times as fast"
        print(f"{name}: {speed}, window mask AP {score:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
