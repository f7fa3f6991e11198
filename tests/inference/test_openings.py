import pytest
from helpers import boxes_as_instances

from facade.inference.openings import counted_once

WHOLE, PANE, BESIDE = (10, 10, 70, 50), (12, 12, 30, 48), (66, 10, 120, 50)


@pytest.mark.parametrize(
    ("found", "kept"),
    [
        ([(WHOLE, "window", 0.7), (WHOLE, "door", 0.9)], [0.9]),
        ([(WHOLE, "window", 0.7), (WHOLE, "balcony", 0.9)], [0.9, 0.7]),
        ([(WHOLE, "window", 0.8), (PANE, "window", 0.6), (BESIDE, "window", 0.7)], [0.8, 0.7]),
        ([(WHOLE, "window", 0.6), (PANE, "window", 0.8)], [0.8]),
        ([(WHOLE, "shop", 0.6), (PANE, "window", 0.8)], [0.6]),
        ([(WHOLE, "shop", 0.8), (PANE, "door", 0.6)], [0.8, 0.6]),
        ([(WHOLE, "shop", 0.2), (PANE, "window", 0.8)], [0.8]),
        ([(WHOLE, "window", 0.3), (PANE, "window", 0.2)], [0.3, 0.2]),
        ([], []),
    ],
)
def test_an_opening_counts_once(found, kept):
    boxes, labels, scores = ([item[n] for item in found] for n in range(3))
    instances = boxes_as_instances(boxes, (60, 130), labels, scores)
    assert counted_once(instances, sure=0.5).scores.tolist() == kept
