"""Storing a network's matrices in 16 or 8 bits. They are widened again when they are loaded."""

from collections.abc import Mapping

import numpy as np

from facade.structures import Array

SCALE = ":scale"  # after the name of a matrix in 8 bits, it names the scales of its rows
LARGE = 100_000  # values; smaller matrices are not worth storing in 8 bits


def packed(tensors: Mapping[str, Array], bits: int) -> dict[str, Array]:
    """In 8 bits only the large fully connected layers are, and the other matrices in 16."""
    stored: dict[str, Array] = {}
    for name, values in tensors.items():
        if bits == 8 and values.ndim == 2 and values.size >= LARGE:
            scales = np.abs(values).max(1, keepdims=True) / 127 + 1e-12
            stored[name], stored[name + SCALE] = np.rint(values / scales).astype(np.int8), scales
        else:
            stored[name] = values.astype(np.float16) if bits < 32 and values.ndim > 1 else values
    return {name: np.asarray(values, order="C") for name, values in stored.items()}


def unpacked(stored: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: values * stored[name + SCALE] if name + SCALE in stored else values
        for name, values in stored.items()
        if not name.endswith(SCALE)
    }
