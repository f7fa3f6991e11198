"""Folding batch norms into their convolutions, for a network that will only predict."""

from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

# What timm's and torchvision's blocks call a convolution and the norm that follows it.
PAIRS = (("conv", "bn"), ("conv_stem", "bn1"), ("0", "1"))


def fold_batch_norms(network: nn.Module) -> None:
    for block in list(network.modules()):
        for conv_name, norm_name in PAIRS:
            conv, norm = getattr(block, conv_name, None), getattr(block, norm_name, None)
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(block, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(block, norm_name, getattr(norm, "act", nn.Identity()))  # timm's hold one
