"""An ordinary picture of one part of a panorama."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facade.measure.camera import Camera
from facade.measure.panorama import sphere
from facade.structures import GREY, Array, Instances, Mask, Size

MAX_REACH = math.tan(math.radians(72))  # from a view's centre to its edge, in focal lengths
MIN_REACH = math.tan(math.radians(4))
MARGIN = 1.25
LONG_SIDES = 640, 2000  # pixels
ALL_ROUND_PITCH = 18
MAX_REMAP_SIDE = 32_000  # OpenCV's limit
RIM = 6  # pixels around a moved mask, which may have been enlarged


@dataclass(frozen=True)
class View:
    panorama: Camera
    yaw: float  # degrees to the right of the panorama's centre column
    pitch: float  # degrees upwards
    size: Size
    focal_length: float

    @classmethod
    def towards(cls, panorama: Camera, yaw: float, pitch: float, reach: Array) -> View:
        """`reach` is half its width and height, in focal lengths. It keeps the photo's detail."""
        reach = np.clip(reach, MIN_REACH, MAX_REACH)
        shortest, longest = np.divide(LONG_SIDES, 2 * reach.max())
        focal_length = np.clip(sphere.full_turn(panorama) / math.tau, shortest, longest)
        width, height = np.ceil(2 * reach * focal_length).astype(int).tolist()
        return cls(panorama, yaw, pitch, Size(height, width), float(focal_length))

    @classmethod
    def around(cls, panorama: Camera, corners: Array, margin: float = MARGIN) -> View:
        """With an outline in its middle."""
        curve = sphere.curve(panorama, corners)
        x, y, z = sphere.rays(panorama, (curve.min(axis=0) + curve.max(axis=0)) / 2)
        yaw, pitch = math.degrees(math.atan2(x, z)), math.degrees(math.asin(-y))
        seen = sphere.rays(panorama, corners) @ _rotation(yaw, pitch)
        angles = np.arctan2(np.abs(seen[:, :2]), seen[:, 2:]).max(axis=0)
        angles += (margin - 1) * angles.mean()
        return cls.towards(panorama, yaw, pitch, np.tan(angles.clip(max=1.5)))

    @property
    def camera(self) -> Camera:
        return Camera.centred(self.size, self.focal_length)

    @cached_property
    def _to_rays(self) -> Array:
        x, y = self.camera.principal_point
        lens = np.array([[1, 0, -x], [0, 1, -y], [0, 0, self.focal_length]])
        return _rotation(self.yaw, self.pitch) @ lens

    def to_panorama(self, points: Array) -> Array:
        to_rays = self._to_rays.astype(np.result_type(points, np.float32))
        return sphere.pixels(self.panorama, points @ to_rays[:, :2].T + to_rays[:, 2])

    def from_panorama(self, points: Array) -> Array:
        """What lies behind the view comes out far beyond its edges."""
        seen = sphere.rays(self.panorama, points) @ _rotation(self.yaw, self.pitch)
        flat = seen[..., :2] / seen[..., 2:].clip(min=1e-3)
        return flat * self.focal_length + self.camera.principal_point

    def cut(self, pixels: Array) -> Array:
        """From the photo, or from any smaller picture that spans it."""
        if max(pixels.shape) > MAX_REMAP_SIDE:
            pixels = cv2.resize(pixels, None, None, 0.5, 0.5, cv2.INTER_AREA)
        scale = np.divide(pixels.shape[:2], self.panorama.size)[::-1].astype(np.float32)
        places = self.to_panorama(pixel_centres((0, 0, *self.size[::-1]))) * scale - 0.5
        # Within a pixel of the photo lies its seam. Further out is what was cropped away.
        nearest = places.clip(0, np.subtract(pixels.shape[1::-1], 1).astype(np.float32))
        places = np.where(np.abs(places - nearest) < 1, nearest, places)
        fill = (GREY if pixels.ndim == 3 else 0,) * 4
        return cv2.remap(pixels, places, None, cv2.INTER_LINEAR, borderValue=fill)

    def objects_from_panorama(self, objects: Instances) -> Instances:
        return _moved(objects, self.from_panorama, self.to_panorama, self.size)

    def objects_to_panorama(self, objects: Instances) -> Instances:
        return _moved(objects, self.to_panorama, self.from_panorama, self.panorama.size)


def views_all_round(panorama: Camera) -> list[View]:
    """Each overlaps its neighbours by half."""
    return [View.towards(panorama, yaw, ALL_ROUND_PITCH, np.ones(2)) for yaw in range(0, 360, 45)]


def _rotation(yaw: float, pitch: float) -> Array:
    about_y, about_x = np.radians([[0, yaw, 0], [pitch, 0, 0]])
    return cv2.Rodrigues(about_y)[0] @ cv2.Rodrigues(about_x)[0]


def pixel_centres(box: tuple[int, ...]) -> Array:
    """(h, w, 2) of the pixels in a box."""
    x0, y0, x1, y1 = box
    across, down = (np.arange(*ends, dtype=np.float32) + 0.5 for ends in ((x0, x1), (y0, y1)))
    return np.stack(np.meshgrid(across, down), axis=-1)


Mapping = Callable[[Array], Array]


def _moved(objects: Instances, forth: Mapping, back: Mapping, size: Size) -> Instances:
    return objects.with_masks([_moved_mask(mask, forth, back, size) for mask in objects.masks])


def _moved_mask(mask: Mask, forth: Mapping, back: Mapping, size: Size) -> Mask:
    if not mask.bitmap.size:
        return Mask.empty()
    bitmap = mask.bitmap.view(np.uint8)
    rims, _ = cv2.findContours(bitmap, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    rim = forth(np.vstack(rims)[:, 0] + np.array([mask.x, mask.y]) + 0.5)
    x0, y0 = np.clip(rim.min(axis=0) - RIM, 0, size[::-1]).astype(int).tolist()
    x1, y1 = np.clip(rim.max(axis=0) + RIM, 0, size[::-1]).astype(int).tolist()
    if x1 <= x0 or y1 <= y0:
        return Mask.empty()
    places = (back(pixel_centres((x0, y0, x1, y1))) - (mask.x, mask.y) - 0.5).astype(np.float32)
    coverage = cv2.remap(bitmap * 255, places.clip(-2, MAX_REMAP_SIDE), None, cv2.INTER_LINEAR)
    return Mask.tight(x0, y0, coverage > 127)
