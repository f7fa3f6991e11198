"""3 x 3 convolutions on an AVX2 CPU, with a quarter of the multiplications (Lavin and Gray 2016).

Half of DeepWindows' time goes into wide 3 x 3 layers, for which torch uses this method on GPUs
alone. B photos, C channels in, D out, H x W pixels, T tiles: 6 x 6 pixels in, 4 x 4 out.
"""

from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

NARROWEST = 128  # with fewer channels, the transforms cost more than they save
TILES_A_BLOCK = 400  # so that a block's transforms stay in the cache


def _transforms() -> list[Tensor]:
    """(36, 36), (36, 9) and (16, 36) matrices for tiles, filters and results, by Toom and Cook."""
    points = torch.tensor([0, 0.625, -0.625, 1.5, -1.5], dtype=torch.float64)

    def values(terms: int) -> Tensor:
        at_infinity = torch.eye(terms, dtype=points.dtype)[-1:]
        return torch.cat([torch.vander(points, terms, increasing=True), at_infinity])

    one_axis = values(6).inverse().T, values(3), values(4).T
    return [torch.kron(*[matrix.contiguous()] * 2).float() for matrix in one_axis]


TILE, FILTER, RESULT = _transforms()


def _tiles(x: Tensor, side: int) -> Tensor:
    """(B, C, H, W) as a (side, side, B, rows, columns, C) view; 6 overlaps, and 4 does not."""
    rim, (height, width) = (side - 4) // 2, x.shape[2:]
    padded = F.pad(x.permute(0, 2, 3, 1), (0, 0, rim, rim + -width % 4, rim, rim + -height % 4))
    return padded.unfold(1, side, 4).unfold(2, side, 4).permute(4, 5, 0, 1, 2, 3)


def _blocks(tiles: Tensor) -> Iterator[Tensor]:
    """Views that hold several small photos, or some rows of a large one."""
    rows, columns = tiles.shape[3:5]
    for photos in tiles.split(max(TILES_A_BLOCK // (rows * columns), 1), 2):
        yield from photos.split(-(-TILES_A_BLOCK // columns), 3)


def _transformed(matrix: Tensor, block: Tensor) -> Tensor:
    """(36, T, C)."""
    return (matrix @ block.reshape(matrix.shape[1], -1)).view(36, -1, block.shape[-1])


def _convolved(x: Tensor, weight: Tensor) -> Tensor:
    filters = _transformed(FILTER, weight.permute(2, 3, 1, 0))  # (36, C, D)
    tiles = _tiles(x, 6)
    photos, rows, columns = tiles.shape[2:5]
    y = x.new_empty(photos, rows, 4, columns, 4, len(weight))
    for block, place in zip(_blocks(tiles), _blocks(y.permute(2, 4, 0, 1, 3, 5)), strict=True):
        products = _transformed(TILE, block) @ filters
        place.copy_((RESULT @ products.flatten(1)).view(place.shape))
    whole = y.view(photos, 4 * rows, 4 * columns, -1).permute(0, 3, 1, 2)
    return whole[..., : x.shape[2], : x.shape[3]].contiguous(memory_format=torch.channels_last)


def _weight_gradient(x: Tensor, slope: Tensor) -> Tensor:
    total = x.new_zeros(36, slope.shape[1], x.shape[1])
    for block, slopes in zip(_blocks(_tiles(x, 6)), _blocks(_tiles(slope, 4)), strict=True):
        total.baddbmm_(_transformed(RESULT.T, slopes).mT, _transformed(TILE, block))
    return (FILTER.T @ total.flatten(1)).view(3, 3, *total.shape[1:]).permute(2, 3, 0, 1)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(x, weight)
        y = _convolved(x, weight)
        # Detached, as autograd lets no later layer change a view in place.
        return (y if bias is None else y.add_(bias[:, None, None])).detach()

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), wanted = context.saved_tensors, context.needs_input_grad
        return (
            _convolved(slope, weight.flip(2, 3).transpose(0, 1)) if wanted[0] else None,
            _weight_gradient(x, slope) if wanted[1] else None,
            slope.sum((0, 2, 3)) if wanted[2] else None,
        )


class WinogradConv2d(nn.Conv2d):
    def forward(self, x: Tensor) -> Tensor:
        if not (x.is_cpu and len(x)) or torch.is_autocast_enabled("cpu"):
            return super().forward(x)
        return _Convolution.apply(x, self.weight, self.bias)


def use_winograd(network: nn.Module) -> None:
    """For each layer that gains by it. The weights keep their names."""
    if torch.backends.cpu.get_cpu_capability() == "AVX512":  # there torch's own is the quicker
        return
    for layer in network.modules():
        if type(layer) is nn.Conv2d and min(layer.weight.shape[:2]) >= NARROWEST:
            form = layer.kernel_size, layer.stride, layer.padding, layer.dilation, layer.groups
            if form == ((3, 3), (1, 1), (1, 1), (1, 1), 1):
                layer.__class__ = WinogradConv2d
