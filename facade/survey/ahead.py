"""Reading the next photos while the present one is looked at. A GPU also sees them together."""

import math
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import batched
from pathlib import Path

from facade.errors import FacadeError
from facade.images import read_photo, upright_size
from facade.inference.detector import Detector
from facade.structures import Array, Prediction

QUICK_PIXELS = 13_000_000  # Ctrl-C waits for the other threads, so they take nothing larger

type Opened = tuple[Array, Prediction | None]  # a photo's pixels, and the first look at them


class ReadAhead:
    def __init__(self, detector: Detector, paths: Sequence[Path], batch_size: int) -> None:
        """`paths` will be asked for in this order, though some may be passed over."""
        self.detector, self.batch_size = detector, batch_size
        self.batches = list(batched(paths, batch_size, strict=False))
        self.numbers = {path: n for n, batch in enumerate(self.batches) for path in batch}
        self.thread = ThreadPoolExecutor(1)
        self.started: dict[int, Future[dict[Path, Opened]]] = {}

    def open(self, path: Path) -> Opened:
        ready = {}
        if (number := self.numbers.get(path)) is not None:
            self.started = {
                n: self.started.get(n) or self.thread.submit(self._opened, self.batches[n])
                for n in range(number, min(number + 2, len(self.batches)))
            }
            ready = self.started[number].result()
        return ready.pop(path, None) or (read_photo(path), None)

    def _opened(self, paths: Sequence[Path]) -> dict[Path, Opened]:
        pixels = {}
        for path in paths:
            with suppress(FacadeError):  # it is reported when its turn comes
                if math.prod(upright_size(path)) <= QUICK_PIXELS:
                    pixels[path] = read_photo(path)
        if self.batch_size == 1:
            return {path: (image, None) for path, image in pixels.items()}
        looks = self.detector.first_looks(list(pixels.values()))
        return dict(zip(pixels, zip(pixels.values(), looks, strict=True), strict=True))
