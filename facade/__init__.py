"""Find walls and windows in photos of buildings.

import facade
walls = facade.load()("house.jpg").walls
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from facade.survey.predictor import Predictor


def load(
    weights: str | Path = "shipped",
    min_score: float | None = None,
    tile: int | None = None,
    device: str = "auto",
) -> Predictor:
    """A predictor, from a weights file, a run's folder, an exported model, `shipped` or `fast`.

    `min_score` defaults to the weights' own threshold. `tile` is the side of a tile in the
    photo's pixels, or 0 for no tiles; by default the size of the windows decides. `device` is
    a name such as cpu or cuda:1; by default a CUDA GPU is used where there is one.
    """
    # Late, so that `import facade` is instant, and a graph compiles while the rest is imported.
    from facade.deploy.loading import load_model
    from facade.models.weights_file import weights_path

    model = load_model(path := weights_path(weights), device)

    from facade.survey.predictor import Predictor

    return Predictor(model, path, min_score, tile)
