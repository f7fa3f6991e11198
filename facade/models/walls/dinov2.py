"""DINOv2-Small (Oquab et al. 2023, Apache 2.0), whose weights come from the model hub."""

import logging
from pathlib import Path
from typing import Any

import timm
from huggingface_hub import constants as hub
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from pooch import file_hash
from safetensors.torch import load_file
from timm.models.vision_transformer import checkpoint_filter_fn
from torch import nn

from facade.errors import FacadeError

log = logging.getLogger(__name__)

NAME = "vit_small_patch14_dinov2.lvd142m"
REPOSITORY, FILE = f"timm/{NAME}", "model.safetensors"
SHA256 = "04d27f3400d059fc0cfd7d17dd1909a75bf3ea8fb3eeb48b97cb99e57ee20081"
PATCH, WIDTH, DEPTH = 14, 384, 12


def create_dinov2(side: int, depth: int, pretrained: bool) -> Any:
    """Its first `depth` blocks, for square pictures of `side` pixels."""
    network: Any = timm.create_model(NAME, img_size=side, depth=depth, weight_init="skip")
    if pretrained:
        weights = checkpoint_filter_fn(load_file(weights_file()), network)
        network.load_state_dict({name: weights[name] for name in network.state_dict()})
    else:
        for parameter in (network.cls_token, network.pos_embed):  # timm's own start is slow
            nn.init.normal_(parameter, std=0.02)
    return network


def weights_file() -> Path:
    """The hub is asked only when this machine has no copy."""
    placed = Path(hub.HF_HOME, f"{NAME}.safetensors")
    found = placed if placed.is_file() else try_to_load_from_cache(REPOSITORY, FILE)
    path = Path(found) if isinstance(found, str | Path) else _downloaded(placed)
    if file_hash(str(path)) != SHA256:
        raise FacadeError(
            f"{path.resolve()} is damaged, or is not the backbone that these weights were trained "
            "on; delete it to fetch it again, or use --weights fast"
        )
    return path


def _downloaded(place_for_a_copy: Path) -> Path:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(str(hf_hub_download(REPOSITORY, FILE)))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise FacadeError(
            f"could not fetch the backbone, {hub.ENDPOINT}/{REPOSITORY}/resolve/main/{FILE}; "
            f"save that file as {place_for_a_copy}, or use --weights fast, which needs no network"
        ) from error
