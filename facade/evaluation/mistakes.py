"""Which objects a model missed, and which it made up."""

import numpy as np

from facade.evaluation.average_precision import matches
from facade.evaluation.objects import Objects
from facade.structures import Array, Instances, Sample, box_corners
from facade.viz.overlay import draw, outline

MISSED, FALSE = (255, 235, 0), (255, 0, 0)


def mistakes(sample: Sample, found: Instances) -> tuple[Instances, Instances]:
    """The true objects that were missed, and the found ones that are false."""
    size = sample.size
    objects = Objects(size, sample.instances.annotations(size), found.annotations(size))
    matched = matches(objects, [0.5])[:, 0]
    return sample.instances[~np.isin(np.arange(len(sample.instances)), matched)], found[matched < 0]


def with_mistakes(sample: Sample, found: Instances) -> Array:
    """Truth with misses in yellow, beside the prediction with false finds in red."""
    sides = draw(sample.image, sample.instances), draw(sample.image, found)
    for picture, wrong, colour in zip(sides, mistakes(sample, found), (MISSED, FALSE), strict=True):
        outline(picture, list(box_corners(wrong.boxes)), colour, weight=3)
    return np.hstack(sides)
