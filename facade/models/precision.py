"""When to compute in bfloat16."""

import os
from functools import cache
from typing import TYPE_CHECKING

from facade.errors import FacadeError

if TYPE_CHECKING:
    from torch import Tensor


def allows_16_bits() -> bool:
    precision = os.environ.get("FACADE_PRECISION") or "auto"
    if precision not in ("auto", "32"):
        raise FacadeError(f"FACADE_PRECISION is auto or 32, not {precision}")
    return precision == "auto"


def cpu_uses_bfloat16() -> bool:
    return allows_16_bits() and _cpu_has_bfloat16()


def runs_in_bfloat16(x: Tensor) -> bool:
    """Whether matrix products on a tensor's device are quicker so."""
    return x.is_cpu and cpu_uses_bfloat16()


@cache
def _cpu_has_bfloat16() -> bool:
    """Other CPUs emulate it, far more slowly than they work in 32 bits."""
    import torch  # late, since graphs run without it

    in_hardware = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return in_hardware and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # ONEDNN_MAX_CPU_ISA
