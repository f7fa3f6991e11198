"""From a decoded 800 x 1067 photo to masks, against torchvision: `speed.py [WEIGHTS...]`."""

import sys

from timing import cmp_photos, seconds, stock_seconds

import facade


def main(weights: list[str]) -> None:
    photos = cmp_photos(every=6)
    baseline = stock_seconds(photos)
    print(f"torchvision: {baseline:.2f} s")
    for name in weights:
        predictor = facade.load(name)
        for what, run in (("masks", predictor.find), ("masks and measures", predictor)):
            taken = seconds(run, photos)
            print(f"{name}, {what}: {1000 * taken:.0f} ms, {baseline / taken:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1:] or ["shipped"])
