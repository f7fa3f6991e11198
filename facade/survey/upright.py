"""Some programs turn a photo's pixels upright, and leave the EXIF tag that asks for the turn.

An upright building shows more and surer objects, windows that are taller than wide, and sky above.
"""

import math
from collections.abc import Callable

import numpy as np

from facade.structures import Array, Prediction

TALL_WEIGHT, SKY_WEIGHT = 0.3, 2.0  # beside the logarithm of the objects' evidence
CLEAR_LEAD = 0.4  # that the stored pixels need, to overrule the tag


def turned(photo: Array, quarter_turns: int) -> Array:
    return np.ascontiguousarray(np.rot90(photo, quarter_turns))


def look_upright(
    find: Callable[[Array], Prediction], photo: Array, undoing_turns: int
) -> tuple[Prediction, int]:
    """What is found, and the quarter turns that it took: 0 unless the tag is stale."""
    tagged = find(photo)
    if not undoing_turns:
        return tagged, 0
    sky_lead = _sky_above(np.rot90(photo, undoing_turns)) - _sky_above(photo)
    if sky_lead <= 0 and _tall_share(tagged) > 0.5:  # as in most photos, so one look is enough
        return tagged, 0
    stored = find(turned(photo, undoing_turns))
    lead = _uprightness(stored) - _uprightness(tagged) + SKY_WEIGHT * sky_lead
    is_stale = lead > CLEAR_LEAD and bool(stored.instances)
    return (stored, undoing_turns) if is_stale else (tagged, 0)


def _sky_above(photo: Array) -> float:
    """How much more blue light the top quarter holds than the bottom one, from -1 to 1."""
    step = max(min(photo.shape[:2]) // 64, 1)
    blue = photo[::step, ::step, 2]
    quarter = max(len(blue) // 4, 1)
    return float(blue[:quarter].mean() - blue[-quarter:].mean()) / 255


def _tall_share(prediction: Prediction) -> float:
    assert prediction.instances is not None
    boxes = prediction.instances.named("window", "door").boxes
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    return float(np.sum(heights > widths)) / (len(boxes) + 1)


def _uprightness(prediction: Prediction) -> float:
    assert prediction.instances is not None
    evidence = float(np.sum(prediction.instances.scores**2))
    return math.log1p(evidence) + TALL_WEIGHT * _tall_share(prediction)
