from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from drawn_walls import CLASSES

import facade.deploy.loading  # noqa: F401  before its imports are replaced
from facade.classes import connected_masks
from facade.structures import Instances, Prediction, Wall


@pytest.fixture
def looks(monkeypatch):
    """In place of a network, a rule that finds drawn walls. Gives the photos that it has seen."""
    seen = []

    class Finder:
        def __init__(self, model, min_score, tile):
            self.min_score = min_score

        def __call__(self, image, first_look=None):
            seen.append(image)
            masks = [mask for mask in connected_masks(image.max(2) < 110) if mask.area > 20]
            found = Instances.from_masks(masks, ["window"] * len(masks))
            brick = cv2.findNonZero((image[..., 2] < 130).view(np.uint8))
            if brick is None:
                return Prediction(found, walls=[])
            outline = cv2.approxPolyDP(cv2.convexHull(brick), 3, closed=True).reshape(-1, 2)
            return Prediction(found, walls=[Wall(outline + 0.5, 0.95)])

    model = SimpleNamespace(object_classes=CLASSES, finds_objects=True, regions=(), batch_size=1)
    monkeypatch.setattr("facade.models.weights_file.weights_path", Path)
    monkeypatch.setattr("facade.deploy.loading.load_model", lambda *_: model)
    monkeypatch.setattr("facade.survey.predictor.Detector", Finder)
    return seen
