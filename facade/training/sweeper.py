"""Hydra's sweeper, with checks that need all the jobs and come before the first."""

from collections.abc import Sequence
from typing import Any

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from omegaconf import OmegaConf

from facade.errors import FacadeError
from facade.reports.settings import identity, in_effect


def devices_asked(devices: object) -> int:
    """Before a job reaches its machine, `auto` counts as one."""
    if isinstance(devices, int):
        return max(devices, 1)
    return 1 if isinstance(devices, str) or not isinstance(devices, Sequence) else len(devices)


class CheckingSweeper(BasicSweeper):
    def validate_batch_is_legal(self, batch: Sequence[Sequence[str]]) -> None:
        assert self.config and self.hydra_context
        one_gpu_each = self.config.hydra.runtime.choices["hydra/launcher"] == "gpus"
        seen: dict[object, Sequence[str]] = {}
        for overrides in batch:
            cfg = self.hydra_context.config_loader.load_sweep_config(self.config, list(overrides))
            if one_gpu_each and devices_asked(cfg.trainer.devices) > 1:
                raise FacadeError(
                    "hydra/launcher=gpus gives each job one device; leave it out to run the jobs "
                    f"in turn with trainer.devices={cfg.trainer.devices}"
                )
            config: Any = OmegaConf.to_container(cfg)
            job = identity(in_effect(config | {"hydra": None}))
            if job in seen:
                raise _same_job(seen[job], overrides)
            seen[job] = overrides


def _same_job(first: Sequence[str], second: Sequence[str]) -> FacadeError:
    one, other = (
        " ".join([item for item in own if item not in rest] or own)
        for own, rest in ((first, second), (second, first))
    )
    advice = "; transfer needs weights to start from, such as init_from=RUN"
    return FacadeError(
        f"{one} and {other} are the same job{advice if 'transfer' in one + other else ''}"
    )
