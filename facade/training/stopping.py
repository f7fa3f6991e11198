"""Ending a run early. Ctrl-C does so at once; other signals wait for a step's end, and save."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer

from facade.training import requeue
from facade.training.folder import holds_run
from facade.training.saving import Saving

BY_SIGNAL = 128  # a shell's exit status is this plus the signal's number


class Stopped(SystemExit):
    """Not an error of one job, so it ends a whole sweep."""

    def __init__(self, number: int) -> None:
        super().__init__(BY_SIGNAL + number)
        self.signal = signal.Signals(number)


def stop_signals() -> list[signal.Signals]:
    """With `sbatch --signal=USR1@120`, Slurm warns of a job's time limit."""
    return [signal.SIGTERM, signal.SIGUSR1] if requeue.job_id() else [signal.SIGTERM]


@contextmanager
def stoppable(folder: Path, is_first_process: bool) -> Iterator[None]:
    """Around a whole run: whenever it is stopped, say how to go on."""
    earlier = {number: signal.signal(number, _stop_or_pass_on) for number in stop_signals()}
    try:
        yield
    except (Stopped, KeyboardInterrupt) as error:
        stop = error if isinstance(error, Stopped) else Stopped(signal.SIGINT)
        if is_first_process:
            advice = f"; continue with resume={folder}" if holds_run(folder) else ""
            print(f"Stopped by {stop.signal.name}{advice}", file=sys.stderr)
            if stop.signal not in (signal.SIGINT, signal.SIGTERM):
                requeue.requeue()
        raise stop from None
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        _signal_spawned(signal.SIGKILL if os.name == "posix" else signal.SIGTERM)


def _stop_or_pass_on(number: int, _frame: Any) -> None:
    if not _signal_spawned(number):
        raise Stopped(number)


def _signal_spawned(number: int) -> bool:
    """Signal the processes that train on the devices, if this one started any."""
    spawned = [child for child in multiprocessing.active_children() if not child.daemon]
    for child in spawned:
        os.kill(child.pid or 0, number)
    return bool(spawned)


class SaveAndStop(Callback):
    """Takes the place of Lightning's handlers, which save nothing and exit with 0."""

    def __init__(self, saving: Saving) -> None:
        self.saving, self.received = saving, 0
        self.between_steps = False

    def on_train_start(self, *_: Any) -> None:
        for number in stop_signals():
            signal.signal(number, self._receive)

    def _receive(self, number: int, _frame: Any) -> None:
        self.received = number

    def on_train_batch_start(self, *_: Any, **__: Any) -> None:
        self.between_steps = False

    on_validation_start = on_train_batch_start

    def on_train_batch_end(self, trainer: Trainer, pl_module: Any, *_: Any, **__: Any) -> None:
        self.between_steps = pl_module.budget.stepped and not trainer.should_stop
        if self.between_steps:
            self.on_train_end(trainer, pl_module)

    def on_exception(self, trainer: Trainer, pl_module: Any, exception: BaseException) -> None:
        """Slurm signals the loader's workers too. That they are gone is then no error."""
        if self.received and isinstance(exception, RuntimeError | OSError | EOFError):
            if self.between_steps and trainer.world_size == 1:
                self.saving.checkpoint(trainer, pl_module)
            raise Stopped(self.received) from None

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        own = torch.tensor(self.received, device=pl_module.device)
        if number := int(trainer.strategy.reduce(own, reduce_op="max")):
            self.saving.checkpoint(trainer, pl_module)
            raise Stopped(number)
