"""Muon (Jordan et al. 2024) for convolutions, on CPUs too.

torch's own takes only 2-D weights, and it and timm's always work in bfloat16, which many CPUs
emulate slowly.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from facade.models.precision import runs_in_bfloat16

MOMENTUM = 0.9
NARROWEST = 24  # thinner matrices, such as depthwise filters, get AdamW


class Muon(torch.optim.AdamW):
    """Weight matrices step along their orthogonalised momentum, at the size of AdamW's steps."""

    def __init__(self, groups: list[dict[str, Any]], weight_decay: float) -> None:
        super().__init__(groups, betas=(0.9, 0.99), weight_decay=weight_decay)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                for weight in group["params"]:
                    if weight.grad is not None and _is_matrix(weight):
                        self._update(weight, weight.grad, group)
                        weight.grad = None  # so that AdamW passes it over
        super().step()
        return loss

    def _update(self, weight: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        state = self.state[weight]
        if not state:
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        ahead = gradient.lerp(state["momentum"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
        direction = _orthogonalised(ahead.flatten(1))
        weight.mul_(1 - group["lr"] * group["weight_decay"])
        weight.sub_(
            direction.reshape(weight.shape), alpha=group["lr"] * 0.2 * max(direction.shape) ** 0.5
        )


def _is_matrix(weight: Tensor) -> bool:
    return weight.ndim > 1 and min(weight.shape[:2]) >= NARROWEST


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value close to 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x = matrix / matrix.norm().clamp(min=1e-12)
    if runs_in_bfloat16(x):
        x = x.bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
