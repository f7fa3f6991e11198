"""When to compute in bfloat16."""

from functools import cache

import torch


@cache
def cpu_has_bfloat16() -> bool:
    """Other CPUs emulate it, far more slowly than they work in 32 bits."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def runs_in_bfloat16(x: torch.Tensor) -> bool:
    """Whether matrix products on a tensor's device are quicker so. Exports stay in 32 bits."""
    return x.is_cpu and cpu_has_bfloat16() and not torch.compiler.is_exporting()
