"""The cells of the dense model's head, as its losses and its decoder both read them."""

from facade.models.arrays import AnyArray, library_of

CELL = 4  # pixels of the network's input


def cell_boxes(sides: AnyArray, row: AnyArray, column: AnyArray) -> AnyArray:
    """(..., 4) boxes from the (..., 4) log distances of the cells at `row`, `column`."""
    xp = library_of(sides)
    centres = (xp.asarray(xp.stack([column, row], -1), dtype=sides.dtype) + 0.5) * CELL
    distances = xp.exp(sides.clip(max=8))
    return xp.concat([centres - distances[..., :2], centres + distances[..., 2:]], -1)
