"""What a run saves as it goes: a checkpoint to resume from, and its best weights."""

from pathlib import Path
from typing import Any

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.plugins import TorchCheckpointIO

from facade.errors import FacadeError
from facade.files import replacing
from facade.models.weights import FILE_NAME, save_weights

CHECKPOINT = Path("checkpoints", "last.ckpt")


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own goes through the temporary folder, which may be another disk."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        with replacing(Path(path)) as partial:
            torch.save(checkpoint, partial)


class Saving(Callback):
    """The weights are those with the best val score or, with no val, the last."""

    def __init__(self, folder: Path, every_seconds: float) -> None:
        self.folder, self.every_seconds = folder, every_seconds
        self.best: float | None = None
        self._due = 0.0

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int
    ) -> None:
        if pl_module.budget.elapsed >= self._due and not trainer.should_stop:
            self._checkpoint(trainer, pl_module)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        _, score = pl_module.val_score
        if self.best is None or score >= self.best:
            self.best = score
            self._weights(trainer, pl_module)
        if not trainer.should_stop:
            self._checkpoint(trainer, pl_module)

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        if self.best is None:
            self._weights(trainer, pl_module)
        self._checkpoint(trainer, pl_module)

    def _weights(self, trainer: Trainer, pl_module: Any) -> None:
        _check_finite(pl_module)
        if trainer.is_global_zero:
            save_weights(pl_module.model, self.folder / FILE_NAME)

    def _checkpoint(self, trainer: Trainer, pl_module: Any) -> None:
        _check_finite(pl_module)
        trainer.save_checkpoint(self.folder / CHECKPOINT, weights_only=False)
        self._due = pl_module.budget.elapsed + self.every_seconds

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best = state_dict["best"]


def _check_finite(pl_module: torch.nn.Module) -> None:
    if not all(value.isfinite().all() for value in pl_module.state_dict().values()):
        raise FacadeError(
            "the weights are not finite, so the run stopped and kept its last good checkpoint; "
            "try a lower schedule.lr"
        )
