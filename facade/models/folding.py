"""Folding batch norms into their convolutions, for a network that will only predict."""

from itertools import pairwise
from typing import Any

from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torchvision.ops import FrozenBatchNorm2d

# What timm's and torchvision's blocks call a convolution and the norm that follows it.
PAIRS = {("conv", "bn"), ("conv_stem", "bn1"), ("0", "1")} | {(f"conv{n}", f"bn{n}") for n in "123"}


def fold_batch_norms(network: nn.Module) -> None:
    for block in list(network.modules()):
        layers: list[tuple[str, Any]] = list(block.named_children())
        for (conv_name, conv), (norm_name, norm) in pairwise(layers):
            is_pair = (conv_name, norm_name) in PAIRS and isinstance(conv, nn.Conv2d)
            is_norm = isinstance(norm, nn.BatchNorm2d | FrozenBatchNorm2d)
            if is_pair and is_norm and not norm._forward_hooks:  # Table 5's blocks hang on those
                setattr(block, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(block, norm_name, getattr(norm, "act", nn.Identity()))  # timm's hold one
