"""The run-length code of Label Studio's brush."""

import io

import numpy as np

from facade.structures import Array, Size


def brushed_pixels(code: list[int], size: Size) -> Array:
    """The code is a stream of bits that holds an RGBA picture, whose alpha is the paint."""
    bits = io.StringIO("".join(f"{byte:08b}" for byte in code))

    def number(width: int) -> int:
        if len(digits := bits.read(width)) < width:
            raise ValueError("a brush stroke is cut short")
        return int(digits, 2)

    total, value_bits = number(32), number(5) + 1
    run_bits = [number(4) + 1 for _ in range(4)]
    if total != 4 * size.height * size.width:
        raise ValueError("a brush stroke does not have its photo's size")
    painted, start = np.zeros(total // 4, bool), 0
    while start < total:
        repeats = number(1)
        length = number(run_bits[number(2)]) + 1
        for step in [length] if repeats else [1] * length:
            painted[start // 4 : (start + step) // 4] = number(value_bits) > 127
            start += step
    return painted.reshape(size)
