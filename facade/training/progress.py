"""A progress bar over the whole budget. Lightning's own counts epochs, and we have none."""

import io
import logging
import sys
import time
import warnings
from datetime import timedelta
from typing import Any

from pytorch_lightning import Callback, Trainer
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

# A run whose output is not a terminal prints so many lines, and is never silent for longer.
LINES, SILENT_SECONDS = 20, 30


def prepare_output() -> None:
    """Pass each line on at once, and hide advice about loaders and epochs that does not apply."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    for name in ("pytorch_lightning", "lightning_fabric", "timm", "torch.multiprocessing.spawn"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger("pytorch_lightning.profilers").setLevel(logging.INFO)
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")


def _in_new_process() -> BudgetBar:
    """Unpickling is the only moment before Lightning announces a process that it has spawned."""
    prepare_output()
    return BudgetBar()


class BudgetBar(Callback):
    def __reduce__(self) -> tuple[Any, ...]:
        return _in_new_process, ()

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.is_global_zero:
            print("Step {}: val/{} {:.4f}".format(trainer.global_step, *pl_module.val_score))

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}")
        self.bar = Progress(*columns, refresh_per_second=2)
        self.is_piped = trainer.is_global_zero and not self.bar.console.is_terminal
        self.printed_at = time.monotonic()
        self.task = self.bar.add_task("", total=1)
        self.loss: float | None = None
        self.lines = int(pl_module.budget.progress * LINES)
        if trainer.is_global_zero and not self.is_piped:
            self.bar.start()

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        budget, loss = pl_module.budget, float(outputs["loss"])
        self.loss = loss if self.loss is None else 0.95 * self.loss + 0.05 * loss
        if not budget.stepped:
            return
        left = timedelta(seconds=round(budget.elapsed * (1 / budget.progress - 1)))
        text = f"step {trainer.global_step}, loss {self.loss:.3f}, {left} left"
        self.bar.update(self.task, completed=budget.progress, description=text)
        lines = int(budget.progress * LINES)
        self._print(f"{budget.progress:4.0%} {text}", is_due=self.lines < lines < LINES)
        self.lines = lines

    def on_validation_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, index: int, *_: Any
    ) -> None:
        self._print(f"Scoring val: {index + 1} of {trainer.num_val_batches[0]}")

    def _print(self, line: str, is_due: bool = False) -> None:
        if self.is_piped and (is_due or time.monotonic() - self.printed_at >= SILENT_SECONDS):
            print(line)
            self.printed_at = time.monotonic()

    def on_train_end(self, *_: Any, **__: Any) -> None:
        if bar := vars(self).pop("bar", None):
            bar.live.stop()

    on_exception = on_train_end
