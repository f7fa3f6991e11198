from pathlib import Path

import numpy as np
import pytest
from helpers import save_image

from facade.data.synthetic import draw_facade
from facade.errors import FacadeError
from facade.inference.detector import Detector
from facade.models.weights import load_weights
from facade.survey.ahead import ReadAhead

SMALL_RUN = Path(__file__).parents[1] / "released/fixtures/run"


def test_photos_in_batches_get_what_each_would_alone(monkeypatch):
    monkeypatch.setenv("FACADE_PRECISION", "32")
    model, batches = load_weights(SMALL_RUN), []
    images = [draw_facade(seed).image[:200, : 160 + 40 * (seed == 1)] for seed in range(5)]
    alone = [model.predict(image) for image in images]
    model.network.register_forward_hook(lambda _, __, maps: batches.append(len(maps["scores"])))
    paths = [save_image(Path(f"{n}.png"), image) for n, image in enumerate(images)]
    Path("broken.png").write_text("no picture")
    ahead = ReadAhead(Detector(model, 0), [Path("broken.png"), *paths], batch_size=4)

    with pytest.raises(FacadeError, match=r"broken\.png"):
        ahead.open(Path("broken.png"))
    for path, image, expected in zip(paths, images, alone, strict=True):
        pixels, first_look = ahead.open(path)
        assert (pixels == image).all()
        assert np.allclose(first_look.class_map.logits, expected.class_map.logits, atol=1e-3)
    assert sorted(batches) == [1, 2, 2]
