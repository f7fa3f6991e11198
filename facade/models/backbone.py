"""Backbones from timm, by name."""

from typing import Any

import timm
from huggingface_hub import constants as hub

from facade.errors import FacadeError

STRIDES = (4, 8, 16, 32)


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
    return backbone
