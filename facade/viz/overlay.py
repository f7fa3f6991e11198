"""The one drawing routine: objects and a class map over a photo."""

import zlib

import cv2
import numpy as np

from facade.classes import OTHER
from facade.structures import Array, ClassMap, Instances, Prediction, Sample

COLOURS = {
    "window": (0, 170, 255),
    "door": (255, 200, 0),
    "balcony": (200, 90, 255),
    "shop": (40, 220, 120),
    "blind": (0, 80, 220),
    "facade": (255, 90, 70),
}


def colour_of(name: str) -> tuple[int, ...]:
    return COLOURS.get(name) or tuple(zlib.crc32(name.encode()).to_bytes(4)[:3])


def draw(photo: Array, instances: Instances | None, class_map: ClassMap | None = None) -> Array:
    """Regions as a light tint, and objects as a stronger one with an outline."""
    picture = photo.copy()
    if class_map is not None:
        palette = np.zeros((256, 3), np.uint8)
        palette[: len(class_map.names)] = [colour_of(name) for name in class_map.names]
        tinted = cv2.addWeighted(photo, 0.7, palette[class_map.ids], 0.3, 0)
        named = class_map.where(*(name for name in class_map.names if name != OTHER))
        cv2.copyTo(tinted, named.view(np.uint8), picture)
    if instances is not None:
        for label, mask in zip(instances.labels, instances.masks, strict=True):
            tinted = cv2.add(cv2.convertScaleAbs(photo[mask.slices], alpha=0.65), _tint(label))
            np.copyto(picture[mask.slices], tinted, where=mask.bitmap[..., None])
            outline(picture, mask.outlines(), colour_of(label))
    return picture


def _tint(label: str) -> Array:
    return np.array([*colour_of(label), 0]) * 0.35


def outline(
    picture: Array, outlines: list[Array], colour: tuple[int, ...], weight: int = 1
) -> None:
    thickness = weight * max(round(min(picture.shape[:2]) / 500), 1)
    points = [np.rint(part - 0.5).astype(np.int32) for part in outlines]
    cv2.polylines(picture, points, True, colour, thickness, cv2.LINE_AA)


def truth_beside_prediction(sample: Sample, prediction: Prediction, min_score: float) -> Array:
    found = prediction.above(min_score).instances
    truth = draw(
        sample.image,
        None if found is None else sample.instances,
        prediction.class_map and sample.class_map,
    )
    predicted = draw(sample.image, found, prediction.class_map)
    for picture, walls in ((truth, sample.walls), (predicted, prediction.walls)):
        outline(picture, [wall.outline for wall in walls or ()], (255, 255, 255), weight=2)
    gap = np.full((sample.size.height, 8, 3), 255, np.uint8)
    return np.hstack([truth, gap, predicted])
