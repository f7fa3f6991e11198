"""The wall finder. Every cell inside a wall describes that wall: its box, mask and storeys.

B photos, G x G cells, F x F fine cells at twice that, E channels of a mask's embedding, Q cells
whose masks are asked for. Positions are fractions of the photo.
"""

import torch
import torch.nn.functional as F
from timm.layers import LayerNorm2d
from torch import Tensor, nn

EMBEDDING = 32
DILATIONS = (1, 2, 4, 1)
# The channels of `wall_cells`.
INSIDE, OVERLAP, MAIN, STOREYS = range(4)
SIDES, KERNEL = slice(4, 8), slice(8, 8 + EMBEDDING)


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
        places = cell_centres(features.shape[2], features.device)
        x = self.blocks(self.stem(features) + self.place(4 * places[None] - 2))
        return {
            "wall_cells": self.cells(x).float(),
            "wall_embeddings": F.pixel_shuffle(self.embeddings(x), 2).float(),
            "hidden": F.pixel_shuffle(self.hidden(features), 2).float(),
        }


def cell_centres(count: int, device: torch.device) -> Tensor:
    """(2, count, count) x and y."""
    steps = (torch.arange(count, device=device) + 0.5) / count
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"))


def wall_boxes(cells: Tensor) -> Tensor:
    """(4, G, G): the box of each cell's wall, from one photo's cells."""
    centres, sides = cell_centres(cells.shape[1], cells.device), cells[SIDES].sigmoid()
    return torch.cat([centres * (1 - sides[:2]), centres + (1 - centres) * sides[2:]])


def log_storeys(cells: Tensor) -> Tensor:
    """(G, G). A cell judges how tall a storey is, which carries over to taller buildings."""
    _, top, _, bottom = wall_boxes(cells).detach()
    return cells[STOREYS] + (4 * (bottom - top) + 0.01).log()


def mask_logits(cells: Tensor, embeddings: Tensor, asked: Tensor) -> Tensor:
    """(Q, F, F): each asked cell's wall is where the embeddings suit it and the boxes agree."""
    boxes, fine = wall_boxes(cells).detach(), embeddings.shape[1]
    own_box = boxes.flatten(1).T[asked, :, None, None]
    kernels = cells[KERNEL].flatten(1).T[asked]
    similarity = torch.einsum("qe,eyx->qyx", kernels, embeddings).float() / EMBEDDING**0.5
    fine_boxes = F.interpolate(boxes[None], fine, mode="bilinear")
    disagreement = (fine_boxes - own_box).abs().mean(1)
    centres = cell_centres(fine, cells.device)
    outside = torch.maximum(own_box[:, :2] - centres, centres - own_box[:, 2:]).amax(1).relu()
    return 1 + similarity - 8 * disagreement - 20 * outside
