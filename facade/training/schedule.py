"""The optimiser, and its learning rate as a function of the budget spent."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from facade.errors import FacadeError
from facade.models.network import Network
from facade.training.muon import Muon


@dataclass(frozen=True)
class Schedule:
    """The keys under `schedule`. Points in time are fractions of the run."""

    steps: int  # the run's length, unless trainer.max_steps or trainer.max_time sets one
    batch_size: int  # on each device
    optimizer: str
    lr: float
    weight_decay: float
    warmup: float
    backbone_lr: float = 1.0  # as a share of lr
    drops: Sequence[float] | None = None  # where lr falls to a tenth; None decays it linearly

    def __post_init__(self) -> None:
        if self.optimizer not in ("sgd", "adamw", "muon"):
            raise FacadeError(f"schedule.optimizer={self.optimizer} is not sgd, adamw or muon")
        if min(self.steps, self.batch_size) < 1 or min(self.lr, self.weight_decay, self.warmup) < 0:
            raise FacadeError("under schedule, steps and batch_size start at 1, and the rest at 0")

    def factor(self, progress: float) -> float:
        warm = min(0.001 + 0.999 * progress / self.warmup, 1) if self.warmup else 1
        if self.drops is None:
            return warm * (1 - progress)
        return warm * 0.1 ** sum(progress >= drop for drop in self.drops)

    def create_optimizer(self, network: Network) -> torch.optim.Optimizer:
        learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
        pretrained = set(network.pretrained_parameters())
        groups = [
            {"params": members, "lr": rate, "peak_lr": rate}
            for members, rate in (
                ([p for p in learning if p not in pretrained], self.lr),
                ([p for p in learning if p in pretrained], self.lr * self.backbone_lr),
            )
        ]
        if self.optimizer == "sgd":
            return torch.optim.SGD(groups, momentum=0.9, weight_decay=self.weight_decay)
        if self.optimizer == "muon":
            return Muon(groups, weight_decay=self.weight_decay)
        return torch.optim.AdamW(groups, weight_decay=self.weight_decay)
