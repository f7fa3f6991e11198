"""Walls and openings that a model finds: `facade predict`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from facade.errors import FacadeError
from facade.files import digest
from facade.images import read_photo
from facade.measure.camera import Camera
from facade.measure.given import Given
from facade.measure.panorama.scenes import joined_walls
from facade.measure.panorama.search import search_drawn
from facade.measure.scene import Origin, Outline
from facade.results.formats import Format
from facade.results.outputs import Pixels
from facade.results.record import Findings, Record
from facade.structures import Sample, scaling
from facade.survey.ahead import ReadAhead
from facade.survey.labelled import Labels
from facade.survey.photos import PhotoFile
from facade.survey.predictor import Predictor
from facade.survey.result import Sight
from facade.survey.tags import Tags, read_tags
from facade.survey.upright import turned


class Predictions:
    """A model, as a surveyor. Where `walls` outlines a photo's walls, they replace the model's."""

    command = "facade predict"

    def __init__(
        self, predictor: Predictor, photos: Sequence[PhotoFile], walls: Labels | None
    ) -> None:
        self.predictor, self.photos, self.walls = predictor, photos, walls
        self.labelled = walls.match(photos) if walls else {}
        self.label_inputs: Sequence[Path] = walls.label_inputs if walls else []
        self.method: dict[str, Any] = {
            "weights": [digest(predictor.path), digest(predictor.path.with_suffix(".bin"))],
            "min_score": predictor.min_score,
            "tile": predictor.tile,
        }
        self.outputs: set[str] = set() if predictor.model.finds_objects else {Format.CLASSMAP}
        self.expect([])

    def expect(self, photos: Sequence[PhotoFile]) -> None:
        paths = [photo.path for photo in photos]
        self.ahead = ReadAhead(self.predictor.find, paths, self.predictor.model.batch_size)

    def look(
        self, photo: PhotoFile, given: Given, before: Record | None, wanted: Collection[str]
    ) -> tuple[Findings, Pixels]:
        match = self.labelled.get(photo.name)
        sample = self.walls.sample(match) if self.walls and match else None
        drawn = sample if sample and sample.walls else None
        needs_map = Format.CLASSMAP in wanted and bool(self.predictor.model.regions)
        tags = read_tags(photo.path).overruled_by(given)
        if before and _serves(before, given, drawn is not None, needs_map):
            findings = replace(before.findings, camera=tags.located(before.findings.camera))
            pixels: Pixels = cache(lambda: turned(read_photo(photo.path), findings.quarter_turns))
        else:
            sight = self._sight(photo, tags, given, drawn)
            class_map = sight.class_map if needs_map else None
            findings = Findings.of(sight.scene, class_map, sight.quarter_turns)
            pixels = cache(lambda: sight.image)
        if drawn:
            findings = replace(findings, walls=_outlines(drawn, photo, findings.camera))
        return findings, pixels

    def _sight(self, photo: PhotoFile, tags: Tags, given: Given, drawn: Sample | None) -> Sight:
        pixels, first_look = self.ahead.open(photo.path)
        if drawn and (camera := tags.camera(pixels)).is_panorama:
            look = partial(self.predictor.look_in, pixels)
            scene = search_drawn(look, camera, _outlines(drawn, photo, camera))
            return Sight(pixels, scene, None, 0)
        if drawn:  # on the photo as its tag turns it
            tags = replace(tags, quarter_turns=0)
        return self.predictor.look(pixels, tags, given.footprints, first_look)


def _serves(before: Record, given: Given, is_drawn: bool, needs_map: bool) -> bool:
    """Whether the network need not run again."""
    findings = before.findings
    if findings.camera.is_panorama:  # its views follow drawn walls, or else the footprints
        if is_drawn or _aim(before.given) != _aim(given):
            return False
    elif needs_map and findings.class_map is None:
        return False
    if is_drawn:
        return not findings.quarter_turns
    return all(wall.origin is not Origin.LABELS for wall in findings.walls or ())


def _aim(given: Given) -> object:
    return given.footprints and (given.footprints, given.position, given.heading)


def _outlines(drawn: Sample, photo: PhotoFile, camera: Camera) -> list[Outline]:
    """They may have been drawn on a smaller copy."""
    size = camera.size
    stretch = scaling(drawn.size, size)
    across, down, _ = stretch.diagonal()
    if not np.isclose(across, down, rtol=0.02):
        raise FacadeError(
            f"{photo.path} is {size.width} x {size.height}, but its walls were drawn on "
            f"{drawn.size.width} x {drawn.size.height}"
        )
    walls = [Outline.of(wall.warped(stretch), Origin.LABELS) for wall in drawn.walls or ()]
    return joined_walls(camera, walls) if camera.is_panorama else walls
