"""Folding batch norms into their convolutions, for a network that will only predict."""

from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torchvision.ops import FrozenBatchNorm2d

EXAMPLE_SIDE = 64


def fold_batch_norms(network: nn.Module) -> None:
    """Each norm that is fed straight by a convolution of its own block, as one pass shows."""
    feeding = _convolutions_before_norms(network)
    for block in list(network.modules()):
        names = {layer: name for name, layer in block.named_children()}
        for norm in names:
            if (conv := feeding.get(norm)) in names:
                setattr(block, names[conv], fuse_conv_bn_eval(conv, norm))  # type: ignore[arg-type, type-var]
                setattr(block, names[norm], getattr(norm, "act", nn.Identity()))  # timm's hold one


def _convolutions_before_norms(network: nn.Module) -> dict[nn.Module, nn.Module]:
    layers = list(network.modules())
    norms = [layer for layer in layers if isinstance(layer, nn.BatchNorm2d | FrozenBatchNorm2d)]
    norms = [norm for norm in norms if not norm._forward_hooks]  # a hook would be lost
    source: dict[Tensor, nn.Module] = {}
    feeding = {}

    def note_output(conv: nn.Module, _inputs: Any, output: Tensor) -> None:
        source[output] = conv

    def note_input(norm: nn.Module, inputs: Any) -> None:
        if inputs[0] in source:
            feeding[norm] = source[inputs[0]]

    with ExitStack() as hooks, torch.no_grad():
        for layer in layers:
            if isinstance(layer, nn.Conv2d):
                hooks.enter_context(layer.register_forward_hook(note_output))
        for norm in norms:
            hooks.enter_context(norm.register_forward_pre_hook(note_input))
        if norms:
            device = next(network.parameters()).device
            network(torch.zeros(1, 3, EXAMPLE_SIDE, EXAMPLE_SIDE, device=device))
    return feeding
