"""Find windows and other elements in photos of buildings.

import facade
result = facade.load()("house.jpg")
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from facade.survey.predictor import Predictor


def load(
    weights: str | Path = "shipped", min_score: float | None = None, tile: int | None = None
) -> Predictor:
    """A predictor, from a weights file, a run's folder, an exported model or the shipped one.

    `min_score` defaults to the weights' own threshold. `tile` is the side of a tile in the
    photo's pixels, or 0 for no tiles; by default the size of the windows decides.
    """
    from facade.survey.predictor import Predictor  # late, so that `import facade` is instant

    return Predictor(weights, min_score, tile)
