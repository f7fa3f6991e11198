"""Scoring saved weights: at the end of a run, and again with `facade evaluate`."""

import math
from pathlib import Path

from PIL import Image

from facade.data.readers.record import Record
from facade.evaluation.resampling import PhotoScores
from facade.evaluation.scores import compare, summarise
from facade.evaluation.tables import print_scores
from facade.evaluation.walls import Reported
from facade.images import write_picture
from facade.inference.detector import Detector
from facade.measure.walls import measure_prediction
from facade.models.model import Model
from facade.progress import track
from facade.structures import Prediction, Sample
from facade.training.folder import picture_name
from facade.viz.overlay import truth_beside_prediction

MAX_PICTURES = 8


def score(
    model: Model, records: list[Record], classes: list[str], part: str, folder: Path | None
) -> dict[str, float]:
    """Print and return the scores, and put a few pictures and each photo's share in `folder`."""
    comparisons = []
    for index, record in enumerate(track(records, f"Scoring {part}", len(records))):
        sample = record.load()
        prediction = model.predict(sample.image)
        comparisons.append(
            compare(sample, prediction, classes, _reported(model, sample, prediction))
        )
        if folder and index % math.ceil(len(records) / MAX_PICTURES) == 0:
            picture = truth_beside_prediction(sample, prediction, model.description.min_score)
            write_picture(folder / picture_name(record), Image.fromarray(picture), quality=90)
    if folder:
        PhotoScores.of(comparisons, classes).save(folder)
    scores = summarise(comparisons, classes)
    print_scores(scores, part, classes, sorted({photo.dataset for photo in comparisons}))
    return {f"{part}/{key}": value for key, value in scores.items()}


def _reported(model: Model, sample: Sample, first_look: Prediction) -> Reported | None:
    """Wall 1 as `facade predict` would give it."""
    if not (sample.walls and first_look.walls):
        return None
    walls = measure_prediction(Detector(model)(sample.image, first_look), sample.image)
    if not walls:
        return None
    share = (walls[0].window_wall_ratio or 0) * (1 - (walls[0].hidden or 0))
    return Reported(share, bool(walls[0].check), walls[0].storeys)


def limited(records: list[Record], limit: float | None) -> list[Record]:
    """The first so many photos or, for a float, that share of them."""
    if isinstance(limit, float):
        limit = max(int(limit * len(records)), limit > 0)
    return records[:limit]
