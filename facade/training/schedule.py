"""The optimiser, and its learning rate as a function of the budget spent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from facade.errors import FacadeError
from facade.models.network import Network
from facade.training.muon import Muon
from facade.training.own_code import built


@dataclass(frozen=True)
class Schedule:
    """The keys under `schedule`. Points in time are fractions of the run."""

    steps: int  # the run's length, unless trainer.max_steps or trainer.max_time sets one
    batch_size: int  # on each device
    optimizer: str | dict[str, Any]  # a name, or a `_target_` with its other arguments
    lr: float
    weight_decay: float
    warmup: float
    backbone_lr: float = 1.0  # as a share of lr
    walls_lr: float = 0.1  # likewise; so low, a few photos tune a wall finder and do not undo it
    drops: Sequence[float] | None = None  # where lr falls to a tenth; None decays it linearly

    def __post_init__(self) -> None:
        if isinstance(self.optimizer, dict):
            if {"lr", "weight_decay"} & self.optimizer.keys():
                raise FacadeError("lr and weight_decay belong under schedule, not its optimizer")
        elif self.optimizer not in ("sgd", "adamw", "muon"):
            raise FacadeError(
                f"schedule.optimizer={self.optimizer} is not sgd, adamw, muon or a _target_"
            )
        if min(self.steps, self.batch_size) < 1 or min(self.lr, self.weight_decay, self.warmup) < 0:
            raise FacadeError("under schedule, steps and batch_size start at 1, and the rest at 0")

    def factor(self, progress: float) -> float:
        warm = min(0.001 + 0.999 * progress / self.warmup, 1) if self.warmup else 1
        if self.drops is None:
            return warm * (1 - progress)
        return warm * 0.1 ** sum(progress >= drop for drop in self.drops)

    def create_optimizer(self, network: Network) -> torch.optim.Optimizer:
        shares = {"other": 1.0, "backbone": self.backbone_lr, "walls": self.walls_lr}
        members = defaultdict[str, list[nn.Parameter]](list, other=[], backbone=[])
        for name, parameter in network.named_parameters():
            if parameter.requires_grad:
                members[network.rate_group(name)].append(parameter)
        groups = [
            {"params": parameters, "lr": self.lr * shares[key], "peak_lr": self.lr * shares[key]}
            for key, parameters in members.items()
        ]
        if isinstance(self.optimizer, dict):
            decaying = [group | {"weight_decay": self.weight_decay} for group in groups]
            kind = torch.optim.Optimizer
            return built("schedule.optimizer", self.optimizer, kind, params=decaying)
        if self.optimizer == "sgd":
            return torch.optim.SGD(groups, momentum=0.9, weight_decay=self.weight_decay)
        if self.optimizer == "muon":
            return Muon(groups, weight_decay=self.weight_decay)
        return torch.optim.AdamW(groups, weight_decay=self.weight_decay)
