"""Features of the whole photo, from DINOv2.

B photos, each squeezed into an overview of S x S pixels, which gives G x G cells of D channels.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import timm
import torch
from torch import Tensor, nn

from facade.errors import FacadeError
from facade.models.network import FeatureStore, normalised
from facade.models.walls import dinov2
from facade.models.walls.dinov2 import DEPTH, PATCH, WIDTH

MAX_SIDE = 74 * PATCH


class OverviewEncoder(nn.Module):
    """`from_hub` keeps the published weights as they are, and out of every file that we write."""

    def __init__(self, side: int, blocks: Sequence[int], from_hub: bool, pretrained: bool) -> None:
        super().__init__()
        if side % (2 * PATCH) or not 0 < side <= MAX_SIDE:
            raise FacadeError(f"model.overview.side is a multiple of {2 * PATCH}, up to {MAX_SIDE}")
        if not blocks or not set(blocks) <= set(range(1, DEPTH + 1)):
            raise FacadeError(f"model.overview.blocks lists blocks from 1 to {DEPTH}")
        self.indices = sorted({block - 1 for block in blocks})
        self.channels = WIDTH * len(self.indices)
        self.from_hub = from_hub
        self.store: FeatureStore | None = None
        self.vit = _create_vit(side, max(blocks), pretrained or from_hub)
        if from_hub:
            self.requires_grad_(False)
            self.register_state_dict_post_hook(_leave_out)
            self.register_load_state_dict_pre_hook(_keep_own)

    def forward(self, overviews: Tensor) -> Tensor:
        """(B, 3, S, S) values to 255 to (B, D, G, G)."""
        if self.store is None or not (overviews.is_cpu and self._is_trained_and_frozen()):
            return self._encode(overviews)
        features = [self._stored(overview, self.store) for overview in overviews]
        return torch.stack(features).permute(0, 3, 1, 2).float()

    def _is_trained_and_frozen(self) -> bool:
        scales = self.vit.norm.weight
        return not (scales.requires_grad or scales.eq(1).all())

    def _stored(self, overview: Tensor, store: FeatureStore) -> Tensor:
        """(G, G, D). The key stands for the weights too, by one layer that any training moves."""
        key = hashlib.sha256(overview.permute(1, 2, 0).contiguous().numpy())
        key.update(self.vit.norm.weight.numpy().tobytes() + bytes(self.indices))
        if (features := store.get(key.hexdigest())) is None:
            features = self._encode(overview[None])[0].permute(1, 2, 0).bfloat16().contiguous()
            store.put(key.hexdigest(), features)
        return features

    def _encode(self, overviews: Tensor) -> Tensor:
        in_16_bits = overviews.is_cpu and torch.is_autocast_enabled("cpu")
        for block in self.vit.blocks:
            block.attn.fused_attn = not in_16_bits  # there, plain products take half the time
        tokens = self.vit.forward_intermediates(
            normalised(overviews),
            self.indices,
            norm=True,
            output_fmt="NLC",
            intermediates_only=True,
        )
        cells = self.vit.patch_embed.grid_size
        return torch.cat(tokens, 2).float().unflatten(1, cells).permute(0, 3, 1, 2)


def _create_vit(side: int, depth: int, pretrained: bool) -> Any:
    """DINOv2's first `depth` blocks."""
    network: Any = timm.create_model(dinov2.NAME, img_size=side, depth=depth, weight_init="skip")
    if pretrained:
        weights = dinov2.weights(side)
        network.load_state_dict({key: torch.tensor(weights[key]) for key in network.state_dict()})
    else:
        for parameter in (network.cls_token, network.pos_embed):  # timm's own start is slow
            nn.init.normal_(parameter, std=0.02)
    return network


def _leave_out(_encoder: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    for name in [name for name in state if name.startswith(prefix)]:
        del state[name]


def _keep_own(encoder: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    state.update(encoder.named_parameters(prefix.removesuffix(".")))
