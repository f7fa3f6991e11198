"""Storing a network's matrices in 16 or 8 bits. They are widened again when they are loaded."""

from collections.abc import Mapping

import torch
from torch import Tensor

SCALE = ":scale"  # after the name of a matrix in 8 bits, it names the scales of its rows
LARGE = 100_000  # values; smaller matrices are not worth storing in 8 bits


def packed(tensors: Mapping[str, Tensor], bits: int) -> dict[str, Tensor]:
    """In 8 bits only the large fully connected layers are, and the other matrices in 16."""
    stored = {}
    for name, values in tensors.items():
        if bits == 8 and values.ndim == 2 and values.numel() >= LARGE:
            stored[name], stored[name + SCALE] = in_8_bits(values)
        else:
            stored[name] = values.half() if bits < 32 and values.ndim > 1 else values
    return {name: values.contiguous() for name, values in stored.items()}


def unpacked(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: values * stored[name + SCALE] if name + SCALE in stored else values
        for name, values in stored.items()
        if not name.endswith(SCALE)
    }


def in_8_bits(values: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and a scale for each row or filter."""
    scales = values.abs().amax(tuple(range(1, values.ndim)), keepdim=True) / 127 + 1e-12
    return (values / scales).round().to(torch.int8), scales
