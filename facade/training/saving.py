"""What a run saves as it goes: a checkpoint to resume from, and its best weights."""

import io
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.plugins import TorchCheckpointIO

from facade.errors import FacadeError
from facade.files import write_bytes
from facade.models.weights import save_weights

CHECKPOINT = Path("checkpoints", "last.ckpt")


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own goes through the temporary folder, which may be another disk."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        content = io.BytesIO()  # given a path, torch reports a full disk as a broken archive
        torch.save(checkpoint, content)
        with _explaining_failure(path):
            write_bytes(Path(path), content.getvalue())


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        return torch.load(path, "cpu", weights_only=True)
    except (RuntimeError, EOFError, LookupError, OSError, pickle.UnpicklingError) as error:
        raise FacadeError(f"{path} is cut short, or is not a run's checkpoint") from error


class Saving(Callback):
    """The weights are those with the best val score or, with no val, the last."""

    def __init__(self, folder: Path, weights: Path, every_seconds: float) -> None:
        self.folder, self.weights, self.every_seconds = folder, weights, every_seconds
        self.best: float | None = None
        self._due = 0.0

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        budget = pl_module.budget
        if budget.stepped and budget.elapsed >= self._due and not trainer.should_stop:
            self.checkpoint(trainer, pl_module)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        _, score = pl_module.val_score
        if self.best is None or score >= self.best:
            self.best = score
            self._weights(trainer, pl_module)
        if not trainer.should_stop:
            self.checkpoint(trainer, pl_module)

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        if self.best is None or not trainer.enable_validation:
            self._weights(trainer, pl_module)
        self.checkpoint(trainer, pl_module)

    def _weights(self, trainer: Trainer, pl_module: Any) -> None:
        _check_finite(pl_module)
        if trainer.is_global_zero:
            with _explaining_failure(self.weights):
                save_weights(pl_module.model, self.weights)

    def checkpoint(self, trainer: Trainer, pl_module: Any) -> None:
        _check_finite(pl_module)
        trainer.save_checkpoint(self.folder / CHECKPOINT, weights_only=False)
        self._due = pl_module.budget.elapsed + self.every_seconds

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best = state_dict["best"]


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacadeError(
            f"{path} could not be written ({error.strerror}), so the run stopped; what it had "
            "saved before is kept"
        ) from error


def _check_finite(pl_module: torch.nn.Module) -> None:
    if not all(value.isfinite().all() for value in pl_module.state_dict().values()):
        raise FacadeError(
            "the weights are not finite, so the run stopped and kept its last good checkpoint; "
            "try a lower schedule.lr"
        )
