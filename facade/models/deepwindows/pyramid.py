"""Mask R-CNN's feature pyramid."""

from typing import Any

import torch.nn.functional as F
from timm.layers import freeze_batch_norm_2d
from torch import Tensor, nn
from torchvision.ops import FeaturePyramidNetwork, FrozenBatchNorm2d

from facade.models.backbone import create_backbone
from facade.models.deepwindows.backbone_attention import insert_attention

LEVELS = [f"p{level}" for level in (2, 3, 4, 5)]


class FrozenNorm(FrozenBatchNorm2d):
    """In one pass, and in the input's precision. torchvision's makes two, and widens 16 bits."""

    def forward(self, x: Tensor) -> Tensor:
        return F.batch_norm(
            x, self.running_mean, self.running_var, self.weight, self.bias, eps=self.eps
        )


class Pyramid(nn.Module):
    """P2 to P5. The paper has no P6."""

    def __init__(
        self, backbone: str, pretrained: bool, width: int, frozen: bool, rival: str | None
    ) -> None:
        """`frozen` fixes the batch norms, and a ResNet's stem and first stage."""
        super().__init__()
        self.out_channels = width
        self.body = create_backbone(backbone, pretrained)
        self.fpn = FeaturePyramidNetwork(self.body.feature_info.channels(), width)
        if frozen:
            freeze_batch_norm_2d(self.body)
            for layer in self.body.modules():
                if type(layer) is FrozenBatchNorm2d:
                    layer.__class__ = FrozenNorm
            for name, parameter in self.body.named_parameters():
                parameter.requires_grad_(not name.startswith(("conv1.", "layer1.")))
        # Last, as freezing replaces layers.
        self.attention_blocks = insert_attention(self.body, rival)
        self.register_load_state_dict_pre_hook(_rename_version_1_blocks)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return self.fpn(dict(zip(LEVELS, self.body(images), strict=True)))


def _rename_version_1_blocks(_: nn.Module, state: dict[str, Tensor], prefix: str, *__: Any) -> None:
    for name in [name for name in state if name.startswith(f"{prefix}rivals.")]:
        state[name.replace("rivals.", "attention_blocks.")] = state.pop(name)
