"""Backbones from timm, by name."""

from typing import Any

import timm
import torch
from huggingface_hub import constants as hub
from torch import Tensor, nn

from facade.errors import FacadeError

STRIDES = (4, 8, 16, 32)


class Depthwise(nn.Conv2d):
    """It learns in 32 bits on a CPU, where its gradients take seven times as long in 16."""

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and x.is_cpu):
            return super().forward(x)
        with torch.autocast("cpu", enabled=False):
            return super().forward(x.float()).to(x.dtype)


def create_backbone(name: str, pretrained: bool, **options: Any) -> Any:
    """A network that gives a feature map at each of STRIDES."""
    # The name may come from a weights file, and timm would follow a prefix such as hf-hub:.
    if ":" in name or not timm.is_model(name):
        raise FacadeError(f"model.backbone={name} is not a timm model")
    try:
        backbone: Any = timm.create_model(
            name, pretrained=pretrained, features_only=True, out_indices=(-4, -3, -2, -1), **options
        )
    except Exception as error:  # timm passes on whatever its HTTP client raises
        source = timm.get_pretrained_cfg(name.split(".")[0]) if "." not in name else None
        repository = source.hf_hub_id if source else f"timm/{name}"
        if not pretrained or not timm.is_model_pretrained(name):
            raise FacadeError(f"model.backbone={name} cannot be built ({error})") from error
        raise FacadeError(
            f"could not fetch model.safetensors from {hub.ENDPOINT}/{repository}: run "
            f"`hf download {repository}` on a machine with a network and copy its cache to "
            f"{hub.HF_HUB_CACHE}, or pass pretrained=false"
        ) from error
    if tuple(backbone.feature_info.reduction()) != STRIDES:
        raise FacadeError(f"model.backbone={name} has no feature maps at strides {STRIDES}")
    for layer in backbone.modules():
        if type(layer) is nn.Conv2d and layer.groups == layer.in_channels > 1:
            layer.__class__ = Depthwise
    return backbone
