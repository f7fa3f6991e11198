"""Sums that a loss does on tensors, and a decoder on NumPy's arrays."""

from typing import Any

from array_api_compat import array_namespace

type AnyArray = Any


def library_of(x: AnyArray) -> Any:
    """numpy or torch."""
    return array_namespace(x, use_compat=False)


def sigmoid(x: AnyArray) -> AnyArray:
    return 0.5 + 0.5 * library_of(x).tanh(0.5 * x)  # exp would overflow


def paired_iou(a: AnyArray, b: AnyArray) -> AnyArray:
    """The overlap of (..., 4) boxes, pair by pair."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared).clip(min=1e-6)


def shared_area(a: AnyArray, b: AnyArray) -> AnyArray:
    xp = library_of(a)
    width, height = (
        (xp.minimum(a[..., far], b[..., far]) - xp.maximum(a[..., near], b[..., near])).clip(min=0)
        for near, far in ((0, 2), (1, 3))
    )
    return width * height


def area(boxes: AnyArray) -> AnyArray:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])
