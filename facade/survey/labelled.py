"""Walls and openings that people drew: `facade measure`, and `facade predict --walls`."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from facade.classes import OBJECT_CLASSES, OPENINGS
from facade.data.catalog import read_any
from facade.errors import FacadeError
from facade.files import plain_name
from facade.measure.given import Given
from facade.measure.panorama.scenes import as_panorama
from facade.measure.scene import labelled_scene
from facade.results.formats import Format
from facade.results.outputs import Pixels
from facade.results.record import Findings, Record
from facade.structures import Sample
from facade.survey.photos import PhotoFile, absolute, named_photos
from facade.survey.tags import read_tags

log = logging.getLogger(__name__)


class Labels:
    """A folder or file of labels, as a surveyor."""

    command = "facade measure"

    def __init__(self, path: Path) -> None:
        self.path = absolute(path)
        folder = self.path if self.path.is_dir() else self.path.parent
        records = read_any(self.path)
        # A photo that lies only inside its label file has no path of its own.
        self._loaders = {absolute(each.photo or folder / each.name): each.load for each in records}
        self.has_openings = any(
            each.counts is None or not each.counts.keys().isdisjoint(OPENINGS) for each in records
        )
        folders = [folder, *(photo.parent for photo in self._loaders)]
        self.photos: Sequence[PhotoFile] = named_photos(self._loaders, folders)
        self.label_inputs: Sequence[Path] = [self.path, *self._loaders]
        self.method: dict[str, Any] = {"labels": True}
        self.outputs: set[str] = set()

    def sample(self, photo: PhotoFile) -> Sample:
        return self._loaders[photo.path]()

    def expect(self, photos: Sequence[PhotoFile]) -> None:
        """Labels are quick to read when their turn comes."""

    def look(
        self, photo: PhotoFile, given: Given, before: Record | None, wanted: Collection[str]
    ) -> tuple[Findings, Pixels]:
        """The labels are read anew, since they may have changed."""
        sample = self.sample(photo)
        camera = read_tags(photo.path).overruled_by(given).camera(sample.image)
        scene = labelled_scene(sample, OBJECT_CLASSES, camera)
        if camera.is_panorama:
            scene = as_panorama(scene, sample.image)
        class_map = sample.class_map if Format.CLASSMAP in wanted else None
        return Findings.of(scene, class_map), lambda: sample.image

    def match(self, photos: Sequence[PhotoFile]) -> dict[str, PhotoFile]:
        """The labelled photo that is each of `photos`, or a copy of it, by the latter's name."""
        by_path = {each.path.resolve(): each for each in self.photos}
        by_stem = {plain_name(each.stem): each for each in self.photos}
        namesakes = defaultdict(list)
        for each in (*photos, *self.photos):
            namesakes[plain_name(each.path.stem)].append(each)

        def labelled(photo: PhotoFile) -> PhotoFile | None:
            pair = namesakes[plain_name(photo.path.stem)]
            only_namesake = pair[1] if len(pair) == 2 and pair[1].path in self._loaders else None
            same = by_path.get(photo.path.resolve()) or by_stem.get(plain_name(photo.stem))
            return same or only_namesake

        matches = {photo.name: match for photo in photos if (match := labelled(photo))}
        if not matches:
            raise FacadeError(f"{self.path} holds no labels for any of these photos")
        if unlabelled := len(photos) - len(matches):
            log.warning(
                "The model finds the walls where --walls has none: in %d photos", unlabelled
            )
        return matches
