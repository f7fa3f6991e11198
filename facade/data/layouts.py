"""A folder of photos and labels, laid out as each format's tools expect it."""

import shutil
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from PIL import ExifTags, Image

from facade.coco import Json
from facade.data import writers
from facade.images import open_image, write_picture
from facade.structures import Instances, Sample, Wall

SUFFIXES = {"JPEG": (".jpg", ".jpeg"), "PNG": (".png",)}  # YOLO tools pass over a .jfif


class Layout(ABC):
    def __init__(self, root: Path, classes: Sequence[str]) -> None:
        self.root, self.classes = root, classes

    @abstractmethod
    def add(self, part: str, stem: str, sample: Sample, photo: Path | None) -> None:
        """`part` is a split's name, or empty."""

    def finish(self) -> None:  # noqa: B027
        """Write what covers several photos."""


class CocoLayout(Layout):
    def __init__(self, root: Path, classes: Sequence[str]) -> None:
        super().__init__(root, classes)
        self.photos: dict[str, list[Json]] = defaultdict(list)

    def add(self, part: str, stem: str, sample: Sample, photo: Path | None) -> None:
        name = _write_photo(self.root / part / "images", stem, sample, photo)
        instances, walls = _objects_and_walls(sample)
        objects = instances.annotations(sample.size)
        for item in objects:
            del item["score"]
        objects += writers.coco_walls(walls, sample.size)
        image = {"image": f"images/{name}", "objects": objects} | sample.size._asdict()
        if (labelled := _labelled_if_not_all(sample)) is not None:
            image["labelled"] = labelled
        self.photos[part].append(image)

    def finish(self) -> None:
        for part, photos in self.photos.items():
            writers.write_coco(self.root / part / "annotations.json", self.classes, photos.copy)


class LabelMeLayout(Layout):
    def add(self, part: str, stem: str, sample: Sample, photo: Path | None) -> None:
        name = _write_photo(self.root / part, stem, sample, photo)
        instances, walls = _objects_and_walls(sample)
        path, labelled = self.root / part / f"{stem}.json", _labelled_if_not_all(sample)
        writers.write_labelme(
            path, instances, sample.size, name, exact=True, walls=walls, labelled=labelled
        )


class YoloLayout(Layout):
    def add(self, part: str, stem: str, sample: Sample, photo: Path | None) -> None:
        _write_photo(self.root / "images" / part, stem, sample, photo)
        path = self.root / "labels" / part / f"{stem}.txt"
        writers.write_yolo(path, sample.instances, sample.size, self.classes, exact=True)

    def finish(self) -> None:
        parts = sorted(path.name for path in (self.root / "images").iterdir() if path.is_dir())
        places = {part: f"images/{part}" for part in parts} or {"train": "images", "val": "images"}
        writers.write_yolo_classes(self.root / "data.yaml", self.classes, places)


LAYOUTS: dict[str, type[Layout]] = {
    "coco": CocoLayout,
    "labelme": LabelMeLayout,
    "yolo": YoloLayout,
}


def _objects_and_walls(sample: Sample) -> tuple[Instances, Sequence[Wall]]:
    """A facade that is no single polygon stays a mask, unless that would lose its storeys."""
    instances, walls = sample.instances, sample.walls or []
    outlined = sorted(wall.mask(sample.size).area for wall in walls)
    drawn = sorted(mask.area for mask in instances.named("facade").masks)
    if outlined == drawn or any(wall.storeys is not None for wall in walls):
        return instances[instances.labels != "facade"], walls
    return instances, []


def _labelled_if_not_all(sample: Sample) -> list[str] | None:
    return None if sample.labelled == set(sample.class_map.names) else sorted(sample.labelled)


def _write_photo(folder: Path, stem: str, sample: Sample, photo: Path | None) -> str:
    """A copy of the file where every tool reads it as we do, or else an upright PNG."""
    folder.mkdir(parents=True, exist_ok=True)
    if photo and (suffix := _portable_suffix(photo)):
        shutil.copyfile(photo, folder / f"{stem}{suffix}")
        return f"{stem}{suffix}"
    write_picture(folder / f"{stem}.png", Image.fromarray(sample.image), compress_level=1)
    return f"{stem}.png"


def _portable_suffix(photo: Path) -> str | None:
    with open_image(photo) as image:
        usual = SUFFIXES.get(image.format or "")
        if not usual or image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            return None
    return photo.suffix if photo.suffix.lower() in usual else usual[0]
