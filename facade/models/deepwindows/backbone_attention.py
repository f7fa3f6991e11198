"""The attention blocks that DeepWindows' Table 5 puts in the backbone, for comparison."""

from collections.abc import Callable
from functools import partial

import torch
from timm.layers import GlobalContext, NonLocalAttn
from timm.layers.cbam import CbamModule
from torch import Tensor, nn

from facade.errors import FacadeError

BRANCH_ENDS = ("bn3", "pw_proj", "bn2")  # what timm's residual blocks call their last layer


def _global_context(channels: int) -> nn.Module:
    block = GlobalContext(channels, fuse_add=True, fuse_scale=False, rd_ratio=1 / 16)
    nn.init.zeros_(block.get_parameter("mlp_add.fc2.bias"))  # timm zeroes only the weight
    return block


BLOCKS: dict[str, Callable[[int], nn.Module]] = {
    "cbam": CbamModule,
    "global_context": _global_context,
    "non_local": partial(NonLocalAttn, rd_ratio=1 / 2),
}


class Inserted(nn.Module):
    """A block after a pretrained layer. It starts as the identity, and learns how far to act."""

    def __init__(self, block: nn.Module, after: nn.Module, share: float) -> None:
        super().__init__()
        self.block, self.share = block, nn.Parameter(torch.tensor(share))
        after.register_forward_hook(self._follow)

    def _follow(self, _layer: nn.Module, _inputs: object, output: Tensor) -> Tensor:
        return output + self.share * (self.block(output) - output)


def insert_attention(backbone: nn.Module, kind: str | None) -> nn.ModuleList:
    """CBAM in every residual block; global context in those from stride 8 on; or one non-local
    block before the last block at stride 16."""
    if kind is None:
        return nn.ModuleList()
    blocks = _residual_blocks(backbone)
    if kind not in BLOCKS or not blocks:
        raise FacadeError(f"model.rival is one of {', '.join(BLOCKS)}, in a ResNet or MobileNetV4")
    # The others end in a layer of zeros. A share of zero too would leave them without a gradient.
    share = 0.0 if kind == "cbam" else 1.0
    if kind == "non_local":
        block, channels, _ = [entry for entry in blocks if entry[2] == 16][-2]
        return nn.ModuleList([Inserted(BLOCKS[kind](channels), block, share)])
    return nn.ModuleList(
        Inserted(BLOCKS[kind](channels), _branch_end(block), share)
        for block, channels, stride in blocks
        if kind == "cbam" or stride >= 8
    )


def _branch_end(block: nn.Module) -> nn.Module:
    return next(getattr(block, name) for name in BRANCH_ENDS if hasattr(block, name))


def _residual_blocks(backbone: nn.Module) -> list[tuple[nn.Module, int, int]]:
    """Each block with its channels and stride, as one pass shows them."""
    found: list[tuple[nn.Module, int, int]] = []
    hooks = [
        block.register_forward_hook(
            lambda block, _, out: found.append((block, out.shape[1], 64 // out.shape[2]))
        )
        for block in backbone.modules()
        if any(hasattr(block, name) for name in BRANCH_ENDS)
    ]
    with torch.no_grad():
        backbone.eval()(torch.zeros(1, 3, 64, 64))
    backbone.train()
    for hook in hooks:
        hook.remove()
    return found
