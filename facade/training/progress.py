"""A progress bar over the whole budget. Lightning's own counts epochs, and we have none."""

import logging
import warnings
from datetime import timedelta
from typing import Any

from pytorch_lightning import Callback, Trainer
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

LINES = 20  # printed over a run whose output is not a terminal


def quieten_libraries() -> None:
    """Hide advice that does not apply: loaders without workers, and streams without epochs."""
    for name in ("pytorch_lightning", "lightning_fabric", "timm"):
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="pytorch_lightning")


class BudgetBar(Callback):
    def setup(self, *_: Any, **__: Any) -> None:
        quieten_libraries()  # again, for processes that were spawned

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.is_global_zero:
            print("Step {}: val/{} {:.4f}".format(trainer.global_step, *pl_module.val_score))

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}")
        self.bar = Progress(*columns, disable=not trainer.is_global_zero, refresh_per_second=2)
        self.task = self.bar.add_task("", total=1)
        self.loss: float | None = None
        self.lines = int(pl_module.budget.progress * LINES)
        self.bar.start()

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        budget, loss = pl_module.budget, float(outputs["loss"])
        self.loss = loss if self.loss is None else 0.95 * self.loss + 0.05 * loss
        left = timedelta(seconds=round(budget.elapsed * (1 / budget.progress - 1)))
        text = f"step {trainer.global_step}, loss {self.loss:.3f}, {left} left"
        self.bar.update(self.task, completed=budget.progress, description=text)
        if self.lines < int(budget.progress * LINES) < LINES:
            self.lines = int(budget.progress * LINES)
            if trainer.is_global_zero and not self.bar.console.is_terminal:
                print(f"{budget.progress:4.0%} {text}", flush=True)

    def on_train_end(self, *_: Any, **__: Any) -> None:
        if bar := vars(self).pop("bar", None):
            bar.stop()

    on_exception = on_train_end
