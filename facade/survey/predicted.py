"""Walls and openings that a model finds: `facade predict`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from facade.errors import FacadeError
from facade.images import read_photo
from facade.measure.scene import Origin, Outline
from facade.results.formats import Format
from facade.results.hidden_files import digest
from facade.results.outputs import Pixels
from facade.results.record import Findings
from facade.structures import Sample, Size
from facade.survey.exif import read_tags
from facade.survey.labelled import Labels
from facade.survey.photos import PhotoFile
from facade.survey.predictor import Predictor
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

    def look(
        self, photo: PhotoFile, before: Findings | None, wanted: Collection[str]
    ) -> tuple[Findings, Pixels]:
        match = self.labelled.get(photo.name)
        sample = self.walls.sample(match) if self.walls and match else None
        drawn = sample if sample and sample.walls else None
        needs_map = Format.CLASSMAP in wanted and bool(self.predictor.model.regions)
        if before and _serves(before, drawn is not None, needs_map):
            findings = before
            pixels: Pixels = cache(lambda: turned(read_photo(photo.path), before.quarter_turns))
        else:
            findings, pixels = self._predict(photo, drawn is not None, needs_map)
        if drawn:
            findings = replace(findings, walls=_outlines(drawn, photo, findings.camera.size))
        return findings, pixels

    def _predict(self, photo: PhotoFile, is_drawn: bool, keep_map: bool) -> tuple[Findings, Pixels]:
        tags = read_tags(photo.path)
        if is_drawn:  # on the photo as its tag turns it
            tags = replace(tags, quarter_turns=0)
        sight = self.predictor.look(read_photo(photo.path), tags)
        class_map = sight.class_map if keep_map else None
        return Findings.of(sight.scene, class_map, sight.quarter_turns), lambda: sight.image


def _serves(before: Findings, is_drawn: bool, needs_map: bool) -> bool:
    """Whether the network need not run again."""
    if needs_map and before.class_map is None:
        return False
    if is_drawn:
        return not before.quarter_turns
    return all(wall.origin is not Origin.LABELS for wall in before.walls or ())


def _outlines(drawn: Sample, photo: PhotoFile, size: Size) -> list[Outline]:
    """They may have been drawn on a smaller copy."""
    down, across = np.divide(size, drawn.size)
    if not np.isclose(across, down, rtol=0.02):
        raise FacadeError(
            f"{photo.path} is {size.width} x {size.height}, but its walls were drawn on "
            f"{drawn.size.width} x {drawn.size.height}"
        )
    stretch = np.diag([across, down, 1])
    return [Outline.of(wall.warped(stretch), Origin.LABELS) for wall in drawn.walls or ()]
