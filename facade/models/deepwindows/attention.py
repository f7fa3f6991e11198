"""Attention for the RPN's head (DeepWindows, equations 1 to 3).

B photos, A anchors a cell, h x w cells.
"""

import torch
import torch.nn.functional as F
from timm.layers import EcaModule
from torch import Tensor, nn

from facade.errors import FacadeError

REDUCTION = 16
PLACEMENTS = ("cls_am", "cls_am_reg_am", "am_cls_reg")


class ChannelAttention(nn.Module):
    """Equation 2: one MLP over each channel's mean and its maximum."""

    def __init__(self, width: int, bias: bool) -> None:
        super().__init__()
        hidden = max(width // REDUCTION, 1)
        squeeze, expand = nn.Linear(width, hidden, bias), nn.Linear(hidden, width, bias)
        self.mlp = nn.Sequential(squeeze, nn.ReLU(), expand)
        if bias:  # so that weights without any carry over unchanged
            nn.init.zeros_(squeeze.bias)
            nn.init.zeros_(expand.bias)

    def forward(self, feature: Tensor) -> Tensor:
        cells = feature.permute(0, 2, 3, 1)  # as it lies in memory, which its gradient then keeps
        highest = F.adaptive_max_pool2d(feature, 1).flatten(1)
        weights = self.mlp(torch.stack([cells.mean((1, 2)), highest])).sum(0).sigmoid()
        return (cells * weights[:, None, None]).permute(0, 3, 1, 2)


class CoordinateAttention(nn.Module):
    """Hou et al. 2021: a weight for each row and each column. No norm, as levels share it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        hidden = max(width // 32, 8)
        self.squeeze = nn.Sequential(nn.Conv2d(width, hidden, 1), nn.Hardswish())
        self.rows, self.columns = nn.Conv2d(hidden, width, 1), nn.Conv2d(hidden, width, 1)

    def forward(self, feature: Tensor) -> Tensor:
        rows = self.rows(self.squeeze(feature.mean(3, keepdim=True)))
        columns = self.columns(self.squeeze(feature.mean(2, keepdim=True)))
        return feature * rows.sigmoid() * columns.sigmoid()


CHANNEL_BLOCKS = {"mlp": ChannelAttention, "eca": EcaModule, "coordinate": CoordinateAttention}


class Attention(nn.Module):
    """Channel attention, then equation 3's spatial map."""

    def __init__(self, width: int, channels: str, bias: bool) -> None:
        super().__init__()
        options = {"bias": bias} if channels == "mlp" else {}
        self.channels = CHANNEL_BLOCKS[channels](width, **options)
        self.spatial = nn.Conv2d(2, 1, 7, padding=3, bias=False)

    def forward(self, feature: Tensor) -> tuple[Tensor, Tensor]:
        """The (B, 1, h, w) spatial map, and the feature after channel attention."""
        weighted = self.channels(feature)
        cells = weighted.permute(0, 2, 3, 1)
        highest = cells.max(3).values if cells.requires_grad else cells.amax(3)  # each is quicker
        pooled = torch.stack([cells.mean(3), highest], 1)
        return self.spatial(pooled).sigmoid(), weighted


class AttentionRPNHead(nn.Module):
    """The RPN's head, with attention in one of Figure 5's places, or in none."""

    def __init__(
        self, width: int, anchors: int, placement: str | None, channels: str, bias: bool = True
    ) -> None:
        super().__init__()
        if placement not in (None, *PLACEMENTS) or channels not in CHANNEL_BLOCKS:
            raise FacadeError(
                f"model.attention is one of {', '.join(PLACEMENTS)} or null, and "
                f"model.attention_channels one of {', '.join(CHANNEL_BLOCKS)}"
            )
        self.placement = placement
        self.conv = nn.Conv2d(width, width, 3, padding=1)
        self.objectness, self.deltas = (
            nn.Conv2d(width, anchors, 1),
            nn.Conv2d(width, 4 * anchors, 1),
        )
        for layer in (self.conv, self.objectness, self.deltas):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.zeros_(layer.get_parameter("bias"))
        self.attention = Attention(width, channels, bias) if placement else None

    def forward(self, features: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """Each level's (B, A, h, w) objectness logits and (B, 4 A, h, w) box deltas."""
        logits, deltas = zip(*(self._level(feature) for feature in features), strict=True)
        return list(logits), list(deltas)

    def _level(self, feature: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.conv(feature).relu_()
        if self.attention is None:
            return self.objectness(hidden), self.deltas(hidden)
        spatial, weighted = self.attention(hidden)
        if self.placement == "am_cls_reg":
            attended = weighted * spatial
            return self.objectness(attended), self.deltas(attended)
        deltas = self.deltas(hidden)
        if self.placement == "cls_am_reg_am":
            deltas = deltas * spatial
        return self.objectness(hidden) * spatial, deltas
