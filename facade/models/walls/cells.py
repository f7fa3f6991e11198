"""What the wall finder's cells say, as its losses and its decoder both read it.

G x G cells, F x F fine cells at twice that, E channels of a mask's embedding, Q cells whose masks
are asked for. Positions are fractions of the photo.
"""

from facade.models.arrays import AnyArray, library_of, sigmoid

EMBEDDING = 32
# The channels of `wall_cells`.
INSIDE, OVERLAP, MAIN, STOREYS = range(4)
SIDES, KERNEL = slice(4, 8), slice(8, 8 + EMBEDDING)


def cell_centres(square: AnyArray) -> AnyArray:
    """(2, n, n) x and y, for a map that ends in n x n cells."""
    xp, steps = library_of(square), _steps(square)
    return xp.stack(xp.meshgrid(steps, steps, indexing="xy"))


def wall_boxes(cells: AnyArray) -> AnyArray:
    """(4, G, G): the box of each cell's wall, from one photo's cells."""
    centres, sides = cell_centres(cells), sigmoid(cells[SIDES])
    near, far = centres * (1 - sides[:2]), centres + (1 - centres) * sides[2:]
    return library_of(cells).concat([near, far])


def log_storeys(cells: AnyArray, boxes: AnyArray) -> AnyArray:
    """(G, G). A cell judges how tall a storey is, which carries over to taller buildings."""
    _, top, _, bottom = boxes
    return cells[STOREYS] + library_of(cells).log(4 * (bottom - top) + 0.01)


def mask_logits(
    cells: AnyArray, boxes: AnyArray, embeddings: AnyArray, asked: AnyArray
) -> AnyArray:
    """(Q, F, F): each asked cell's wall is where the embeddings suit it and the boxes agree."""
    xp, fine = library_of(cells), _steps(embeddings)
    kernels = cells[KERNEL].reshape(EMBEDDING, -1).T[asked] / EMBEDDING**0.5
    logits = (kernels @ embeddings.reshape(EMBEDDING, -1)).reshape(-1, len(fine), len(fine))
    own_box = left, top, right, bottom = boxes.reshape(4, -1)[:, asked, None, None]
    for side, own_side in zip(_enlarged(boxes, fine), own_box, strict=True):
        logits = logits - xp.abs(2 * side - 2 * own_side)
    beside = xp.maximum(left - fine, fine - right).clip(min=0)
    above_or_below = xp.maximum(top - fine[:, None], fine[:, None] - bottom).clip(min=0)
    return logits + xp.minimum(1 - 20 * beside, 1 - 20 * above_or_below)


def _steps(square: AnyArray) -> AnyArray:
    xp, count = library_of(square), square.shape[-1]
    return (xp.arange(count, dtype=xp.float32, device=square.device) + 0.5) / count


def _enlarged(values: AnyArray, fine: AnyArray) -> AnyArray:
    """(..., G, G) values at the (F,) fine steps, bilinearly."""
    coarse = _steps(values)
    distances = abs(fine.clip(coarse[0], coarse[-1])[:, None] - coarse)
    shares = (1 - len(coarse) * distances).clip(min=0)
    return shares @ values @ shares.T
