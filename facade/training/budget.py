"""A run's length in steps or in time, and how much of it is spent."""

import re
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer

from facade.errors import FacadeError


def parse_duration(value: object) -> float:
    """Seconds, from Lightning's DD:HH:MM:SS, from HH:MM:SS, or from timedelta's keywords."""
    seconds = 0.0
    if isinstance(value, Mapping) and set(value) <= {"days", "hours", "minutes", "seconds"}:
        seconds = timedelta(**value).total_seconds()
    elif re.fullmatch(r"\d+(:\d+){2,3}", str(value)):
        parts = reversed(str(value).split(":"))
        seconds = sum(int(n) * unit for n, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    if seconds <= 0:
        raise FacadeError(f"trainer.max_time={value} is not a duration; 20 minutes is 00:00:20:00")
    return seconds


class Budget(Callback):
    """Ends the run at whichever limit comes first. Time spent before a resume counts."""

    def __init__(self, steps: int | None, seconds: float | None) -> None:
        self.steps, self.seconds = steps, seconds
        self.elapsed = self.progress = self._started = 0.0
        self.step, self.stepped = 0, False  # a batch that only adds gradients takes no step

    def progress_at(self, step: int) -> float:
        by_steps = step / self.steps if self.steps else 0
        return min(max(by_steps, self.elapsed / self.seconds if self.seconds else 0), 1)

    def catch_up(self, checkpoint: dict[str, Any]) -> None:
        self.load_state_dict(checkpoint["callbacks"][self.state_key])
        self.step = checkpoint["global_step"]
        self.progress = self.progress_at(self.step)

    def on_train_start(self, trainer: Trainer, module: LightningModule) -> None:
        self._started = time.monotonic() - self.elapsed

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        self.step, self.stepped = trainer.global_step, trainer.global_step > self.step
        if not self.stepped:
            return
        # One clock for all processes keeps their learning rates, and so their weights, equal.
        self.elapsed = trainer.strategy.broadcast(time.monotonic() - self._started)
        self.progress = self.progress_at(self.step)
        trainer.should_stop |= self.progress >= 1

    def state_dict(self) -> dict[str, Any]:
        return {"elapsed": self.elapsed}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.elapsed = state_dict["elapsed"]
