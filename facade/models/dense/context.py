"""The whole photo's features, laid under a crop of it.

B photos, G x G cells of the overview, h x w cells of one level of the pyramid.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

HIDDEN_WIDTH = 192
DROPOUT = 0.1  # a photo has few variations, whose features would else be learned by heart


class Context(nn.Module):
    """What to add to some levels of the pyramid. It starts at zero."""

    def __init__(self, channels: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.widths = list(widths)
        self.squeeze = nn.Sequential(nn.Conv2d(channels, HIDDEN_WIDTH, 1), nn.GELU())
        self.levels = nn.Conv2d(HIDDEN_WIDTH, sum(widths), 1)
        for parameter in self.levels.parameters():
            nn.init.zeros_(parameter)

    def forward(self, features: Tensor) -> Sequence[Tensor]:
        """(B, width, G, G) for each level."""
        features = F.dropout2d(features, DROPOUT, self.training)
        return self.levels(self.squeeze(features)).split(self.widths, 1)


def under(context: Tensor, cells: Sequence[int], placements: Tensor | None) -> Tensor:
    """(B, width, h, w). `placements` map fractions of a crop to fractions of the photo."""
    if placements is None:  # the crop is the whole photo
        return F.interpolate(context, tuple(cells), mode="bilinear")
    with torch.autocast(context.device.type, enabled=False):
        identity = torch.eye(2, 3, device=context.device)[None]
        centres = (F.affine_grid(identity, [1, 1, *cells], align_corners=False) + 1) / 2
        points = F.pad(centres, (0, 1), value=1) @ placements[:, None].mT
        grid = 2 * points[..., :2] / points[..., 2:] - 1
        sampled = F.grid_sample(context.float(), grid, padding_mode="border", align_corners=False)
    return sampled.to(context.dtype, memory_format=torch.channels_last)
