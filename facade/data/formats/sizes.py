"""Labels whose size is not their photo's."""

import math
from pathlib import Path

from facade.errors import FacadeError
from facade.structures import Size

MAX_FACTOR, MAX_PIXELS = 16, 100_000_000  # of resizing, and of the photo before it


def check_resized(label_file: Path, labels: Size, photo: Path, upright: Size) -> None:
    """The two sizes may differ only if the photo was resized evenly."""
    if labels == upright:
        return
    scale = max(labels) / max(upright)
    misfit = max(abs(before - scale * now) for before, now in zip(labels, upright, strict=True))
    is_even = misfit <= max(scale, 1) and (labels != upright[::-1])
    is_modest = 1 / MAX_FACTOR <= scale <= MAX_FACTOR and 0 < math.prod(labels) <= MAX_PIXELS
    if not (is_even and is_modest):
        raise size_error(label_file, labels, photo, upright)


def size_error(label_file: Path, labels: Size, photo: Path, upright: Size) -> FacadeError:
    return FacadeError(
        f"{label_file}: the labels are {labels.width} x {labels.height}, but {photo.name} is "
        f"{upright.width} x {upright.height} when upright"
    )
