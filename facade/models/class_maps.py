"""Reading a class map from logits. R region classes."""

from functools import cached_property

import cv2
import numpy as np

from facade.structures import Array, ClassMap, Size


class LikeliestRegions(ClassMap):
    """(R, h, w) logits that span a photo, as a class map of the photo's size.

    It is worked out when it is first read, since most photos are measured without it.
    """

    logits: Array
    size: Size

    def __init__(self, logits: Array, names: tuple[str, ...], size: Size) -> None:
        vars(self).update(logits=logits, names=names, size=size)

    @cached_property
    def ids(self) -> Array:
        return _likeliest(self.logits, self.size)


def _likeliest(logits: Array, size: Size) -> Array:
    if size.width > 8 * logits.shape[2]:  # the logits hold nothing finer
        coarse = _likeliest(logits, Size(4 * logits.shape[1], 4 * logits.shape[2]))
        return cv2.resize(coarse, size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    ids = np.zeros(size, np.uint8)
    best = cv2.resize(logits[0], size[::-1])
    for index, plane in enumerate(logits[1:], start=1):  # one at a time, to spare memory
        enlarged = cv2.resize(plane, size[::-1])
        cv2.max(ids, (enlarged > best) * np.uint8(index), dst=ids)
        cv2.max(best, enlarged, dst=best)
    return ids
