import pytest
import torch

from facade.batches import Overviews, WallLabels
from facade.models.walls.cells import EMBEDDING, INSIDE, KERNEL
from facade.models.walls.losses import wall_losses


@pytest.mark.parametrize("walls", [0, 1])
def test_where_nothing_is_labelled_no_wall_is_taught_away(walls):
    cells = torch.zeros(1, KERNEL.stop, 4, 4, requires_grad=True)
    masks, left_half = torch.zeros(walls, 16, 16, dtype=torch.bool), torch.arange(16) < 8
    masks[:, :, :4] = True
    boxes = torch.tensor([[0, 0, 0.25, 1]])[:walls]
    labels = WallLabels(masks, boxes, torch.ones(walls), left_half.expand(16, 16))
    outputs = {
        "wall_cells": cells,
        "wall_embeddings": torch.zeros(1, EMBEDDING, 8, 8),
        "hidden": torch.zeros(1, 1, 8, 8),
    }
    wall_losses(outputs, Overviews(None, None, [labels], torch.zeros(1, 16, 16)))[
        "wall_inside"
    ].backward()
    pulls = cells.grad[0, INSIDE]
    assert (pulls[:, 1] > 0).all() and not pulls[:, 2:].any()
