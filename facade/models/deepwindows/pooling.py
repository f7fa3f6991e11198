"""RoIAlign from a feature pyramid.

N boxes, D channels, S x S bins in a box, T points sampled in all.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.ops import roi_align

from facade.models.backbone import STRIDES


class AlignedPooler(nn.Module):
    """RoIAlign that is pixel-aligned and samples adaptively; torchvision's pooler is neither."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, features: dict[str, Tensor], boxes: list[Tensor]) -> Tensor:
        """(N, D, S, S) for the boxes of all photos in turn."""
        rois = torch.cat([F.pad(b, (1, 0), value=photo) for photo, b in enumerate(boxes)])
        extent = (rois[:, 3:] - rois[:, 1:3]).prod(1).sqrt()
        levels = (2 + torch.log2(extent / 224 + 1e-8)).floor().clamp(0, 3)
        side, places, patches = self.side, [], []
        for level, (feature, stride) in enumerate(zip(features.values(), STRIDES, strict=True)):
            places.append(chosen := torch.nonzero(levels == level)[:, 0])
            if feature.is_cpu:
                patches.append(align_by_rows(feature, rois[chosen], side, 1 / stride))
            else:
                patches.append(roi_align(feature, rois[chosen], side, 1 / stride, 0, aligned=True))
        pooled = torch.cat([patch.permute(0, 2, 3, 1) for patch in patches])
        return pooled.index_select(0, torch.cat(places).argsort()).permute(0, 3, 1, 2)


def align_by_rows(feature: Tensor, rois: Tensor, side: int, scale: float) -> Tensor:
    """torchvision's `roi_align`, as weighted sums of whole pixels.

    On a CPU its own kernel goes channel by channel, on one core.
    """
    channels, height, width = feature.shape[1:]
    corner, step = rois[:, 1:3] * scale - 0.5, (rois[:, 3:] - rois[:, 1:3]) * scale / side
    grid = step.ceil().long().clamp(min=1)  # (N, 2) points in a bin, across and down
    counts = grid.prod(1).repeat_interleave(side * side)
    firsts = counts.cumsum(0) - counts
    bins = torch.repeat_interleave(counts)  # (T,)
    box, point = bins // side**2, torch.arange(len(bins)) - firsts[bins]
    across, down = grid[box].unbind(1)

    def taps(axis: int, place: Tensor, length: int) -> tuple[Tensor, Tensor]:
        at = corner[box, axis] + place * step[box, axis]
        inside, at = (at >= -1) & (at <= length), at.clamp(0, length - 1)
        low, share = at.long(), at.frac()
        pixels = torch.stack([low, (low + 1).clamp(max=length - 1)], 1)
        return pixels, torch.stack([1 - share, share], 1) * inside[:, None]

    x, x_weights = taps(0, bins % side + (point % across + 0.5) / across, width)
    y, y_weights = taps(1, bins // side % side + (point // across + 0.5) / down, height)
    rows = (rois[box, :1].long() * height + y) * width
    weights = (y_weights / counts[bins, None])[:, :, None] * x_weights[:, None]
    pooled = F.embedding_bag(
        (rows[:, :, None] + x[:, None]).flatten(),
        feature.float().permute(0, 2, 3, 1).reshape(-1, channels),
        4 * firsts,
        mode="sum",
        per_sample_weights=weights.flatten(),
    )
    return pooled.view(-1, side, side, channels).permute(0, 3, 1, 2)
