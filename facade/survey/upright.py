"""Some programs turn a photo's pixels upright, and leave the EXIF tag that asks for the turn.

An upright building shows more and surer objects, doors and balconies above all, openings that are
taller than wide, and sky at the top.
"""

import math
from collections.abc import Callable

import numpy as np

from facade.structures import Array, Prediction

# Beside the logarithm of all objects' scores. They were fitted on training photos of `walls`.
TALL_WEIGHT, NOT_WINDOW_WEIGHT, SKY_COLOUR = 0.3, 0.6, (-1.5, 0, 2.5)
CLEAR_LEAD = 0.5  # that the stored pixels need, to overrule the tag


def turned(photo: Array, quarter_turns: int) -> Array:
    return np.ascontiguousarray(np.rot90(photo, quarter_turns))


def look_upright(
    find: Callable[[Array], Prediction], photo: Array, tagged: Prediction, undoing_turns: int
) -> tuple[Prediction, int]:
    """What is found, and the quarter turns that it took: `tagged` and 0 unless the tag is stale."""
    if not undoing_turns:
        return tagged, 0
    sky_lead = _sky_above(np.rot90(photo, undoing_turns)) - _sky_above(photo)
    if sky_lead <= 0 and _tall_share(tagged) > 0.5:  # as in most photos, so one look is enough
        return tagged, 0
    stored = find(turned(photo, undoing_turns))
    lead = _uprightness(stored) - _uprightness(tagged) + sky_lead
    is_stale = lead > CLEAR_LEAD and bool(stored.instances)
    return (stored, undoing_turns) if is_stale else (tagged, 0)


def _sky_above(photo: Array) -> float:
    """How much bluer the top quarter is than the bottom one."""
    step = max(min(photo.shape[:2]) // 64, 1)
    sky = photo[::step, ::step] @ SKY_COLOUR / 255
    quarter = max(len(sky) // 4, 1)
    return float(sky[:quarter].mean() - sky[-quarter:].mean())


def _tall_share(prediction: Prediction) -> float:
    assert prediction.instances is not None
    boxes = prediction.instances.named("window", "door").boxes
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    return float(np.sum(heights > widths)) / (len(boxes) + 1)


def _uprightness(prediction: Prediction) -> float:
    assert prediction.instances is not None
    scores, labels = prediction.instances.scores, prediction.instances.labels
    return (
        math.log1p(np.sum(scores**2))
        + NOT_WINDOW_WEIGHT * math.log1p(np.sum(scores[labels != "window"]))
        + TALL_WEIGHT * _tall_share(prediction)
    )
