"""The wall finder. Every cell inside a wall describes that wall: its box, mask and storeys.

B photos, G x G cells, F x F fine cells at twice that, E channels of a mask's embedding.
"""

import torch.nn.functional as F
from timm.layers import LayerNorm2d
from torch import Tensor, nn

from facade.models.walls.cells import EMBEDDING, KERNEL, cell_centres

DILATIONS = (1, 2, 4, 1)


class Block(nn.Module):
    """A look at the neighbouring cells, and then one at the whole photo."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.local = nn.Sequential(
            LayerNorm2d(width),
            nn.Conv2d(width, width, 3, padding=dilation, dilation=dilation),
            nn.GELU(),
            nn.Conv2d(width, width, 1),
        )
        self.norm = nn.LayerNorm(width)
        self.attention = nn.MultiheadAttention(width, width // 32, batch_first=True)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.local(x)
        queries, keys = (self.norm(y.flatten(2).mT) for y in (x, F.avg_pool2d(x, 2)))
        # Asked for its weights, it uses plain products, which in 16 bits are quicker on a CPU.
        attended, _ = self.attention(queries, keys, keys, average_attn_weights=False)
        return x + attended.mT.unflatten(2, x.shape[2:])


class WallHead(nn.Module):
    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Dropout2d(0.1), nn.Conv2d(channels, width, 1))
        self.place = nn.Sequential(nn.Conv2d(2, width, 1), nn.GELU(), nn.Conv2d(width, width, 1))
        self.blocks = nn.Sequential(*(Block(width, d) for d in DILATIONS), LayerNorm2d(width))
        self.cells = nn.Conv2d(width, KERNEL.stop, 1)
        self.embeddings = nn.Conv2d(width, 4 * EMBEDDING, 1)
        # On its own, so that walls labelled without what hides them leave it as it is.
        self.hidden = nn.Sequential(
            nn.Conv2d(channels, 32, 1), nn.GELU(), nn.Conv2d(32, 4, 3, padding=1)
        )

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        """(B, 8 + E, G, G) cells, (B, E, F, F) embeddings and (B, 1, F, F) logits of hidden."""
        places = cell_centres(features)
        x = self.blocks(self.stem(features) + self.place(4 * places[None] - 2))
        return {
            "wall_cells": self.cells(x).float(),
            "wall_embeddings": F.pixel_shuffle(self.embeddings(x), 2).float(),
            "hidden": F.pixel_shuffle(self.hidden(features), 2).float(),
        }
