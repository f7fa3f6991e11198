"""Resizing, and the rule that sets a photo's size for a network."""

import math
from dataclasses import dataclass

import cv2

from facade.errors import FacadeError
from facade.structures import Array, Size


def resize(image: Array, size: Size) -> Array:
    """Resize without aliasing: exact halvings, which are quick, then one bilinear step."""
    while image.shape[0] >= 2 * size.height and image.shape[1] >= 2 * size.width:
        half = (image.shape[1] // 2, image.shape[0] // 2)
        image = cv2.resize(image, half, interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size[::-1], interpolation=cv2.INTER_LINEAR)


def scaled(size: Size, scale: float) -> Size:
    return Size(max(round(size.height * scale), 1), max(round(size.width * scale), 1))


@dataclass(frozen=True)
class Resizing:
    """Scale a photo until its short side, or the geometric mean of its sides, is `side`."""

    side: int
    measure: str  # "short" or "mean"
    longest: int | None = None

    def __post_init__(self) -> None:
        if self.measure not in ("short", "mean") or not 32 <= self.side <= 8192:
            raise FacadeError(f"{self}: measure is short or mean, and side is 32 to 8192")

    def scale(self, size: Size, zoom: float = 1.0) -> float:
        length = min(size) if self.measure == "short" else math.sqrt(size.height * size.width)
        return min(zoom * self.side / length, (self.longest or math.inf) / max(size))
