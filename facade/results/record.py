"""All that is known of one photo, in plain values. Every writer reads this and nothing else."""

import base64
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import cv2
import numpy as np
from pycocotools import mask as coco_mask

from facade.measure.camera import Camera
from facade.measure.figures import Measurement
from facade.measure.given import Given
from facade.measure.scene import Outline, Scene
from facade.structures import Array, ClassMap, Instances, Mask, Size

TURN_IGNORED = "its EXIF tag would turn the building on its side, so the tag was ignored"
PHOTO_MISSING = "the photo is no longer where it was"
CACHED_MASKS = 1024  # so that a photo which is being corrected is unpacked once


@dataclass(frozen=True)
class Photo:
    name: str  # in the tables
    stem: str  # of its files
    source: str  # its path, from the results folder
    sha256: str
    is_missing: bool = False


@dataclass(frozen=True)
class FoundObject:
    """With COCO's keys."""

    label: str
    bbox: list[float]
    area: int
    score: float
    segmentation: dict[str, Any]

    def mask(self) -> Mask:
        return _unpacked(Size(*self.segmentation["size"]), self.segmentation["counts"])


@lru_cache(CACHED_MASKS)
def _unpacked(size: Size, counts: str) -> Mask:
    return Mask.from_rle({"size": size, "counts": counts})


@dataclass(frozen=True)
class PackedClassMap:
    png: str  # in base 64
    names: tuple[str, ...]

    @classmethod
    def of(cls, class_map: ClassMap) -> PackedClassMap:
        png = cv2.imencode(".png", class_map.ids)[1].tobytes()
        return cls(base64.b64encode(png).decode(), class_map.names)

    def unpacked(self) -> ClassMap:
        png = np.frombuffer(base64.b64decode(self.png), np.uint8)
        return ClassMap(np.asarray(cv2.imdecode(png, cv2.IMREAD_UNCHANGED)), self.names)


@dataclass(frozen=True)
class Findings:
    """A Scene, packed: what a model or a person found. It can be measured again at any time."""

    camera: Camera
    objects: list[FoundObject]
    classes: list[str]
    walls: list[Outline] | None
    hidden: dict[str, Any] | None  # COCO's run lengths
    edges: list[list[float]]
    class_map: PackedClassMap | None = None  # kept only if it is to be written
    quarter_turns: int = 0  # anticlockwise, that undo a stale EXIF tag

    @classmethod
    def of(cls, scene: Scene, class_map: ClassMap | None = None, turns: int = 0) -> Findings:
        return cls(
            scene.camera,
            [FoundObject(**found) for found in scene.objects.annotations(scene.camera.size)],
            list(scene.classes),
            None if scene.walls is None else list(scene.walls),
            None if scene.hidden is None else _run_lengths(scene.hidden),
            scene.edges.tolist(),
            PackedClassMap.of(class_map) if class_map else None,
            turns,
        )

    @cached_property
    def scene(self) -> Scene:
        boxes = np.array([found.bbox for found in self.objects]).reshape(-1, 4)
        boxes[:, 2:] += boxes[:, :2]
        objects = Instances(
            boxes.astype(np.float32),
            np.array([found.label for found in self.objects], str),
            np.array([found.score for found in self.objects], np.float32),
            [found.mask() for found in self.objects],
        )
        hidden = None if self.hidden is None else coco_mask.decode(self.hidden).astype(bool, "C")
        edges = np.reshape(self.edges, (-1, 4))
        return Scene(self.camera, objects, self.classes, self.walls, hidden, edges)


def _run_lengths(pixels: Array) -> dict[str, Any]:
    return Mask.tight(0, 0, pixels).rle(Size(*pixels.shape))


@dataclass(frozen=True)
class Record:
    photo: Photo
    findings: Findings
    given: Given
    measurement: Measurement
    sheet: str | None = None  # the path of the one that `given` came from
    remark: str = ""  # on a result of version 1, or on a correction
    original: Record | None = None  # what it was before a person corrected it
    revision: str = ""  # of that correction
    rejected: list[Outline] = field(default_factory=list)  # walls that it left out

    @property
    def notes(self) -> list[str]:
        notes = {
            self.remark: bool(self.remark),
            TURN_IGNORED: bool(self.findings.quarter_turns),
            PHOTO_MISSING: self.photo.is_missing,
        }
        return [note for note, applies in notes.items() if applies]
