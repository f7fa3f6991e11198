"""Lightning's Trainer, set up for a run without epochs that can stop and resume at any step."""

import signal
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.plugins import TorchSyncBatchNorm
from pytorch_lightning.profilers import Profiler
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from timm.layers import convert_sync_batchnorm
from torch.multiprocessing import ProcessExitedException, ProcessRaisedException

from facade.data.module import PhotoDataModule
from facade.errors import FacadeError
from facade.training.budget import Budget
from facade.training.config import RunConfig
from facade.training.folder import RunFolder
from facade.training.hardware import hardware_options
from facade.training.own_code import built
from facade.training.progress import BudgetBar
from facade.training.saving import AtomicCheckpointIO, Saving
from facade.training.stopping import BY_SIGNAL, SaveAndStop, Stopped, stop_signals

PASSED_ON = {
    *("accelerator", "log_every_n_steps", "gradient_clip_val", "gradient_clip_algorithm"),
    *("deterministic", "benchmark", "inference_mode", "detect_anomaly", "profiler"),
}


class Reseeding(Callback):
    """Dropout and sampling depend on the seed and the batch's number, so a resume repeats them."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_batch_start(self, trainer: Trainer, _: Any, batch: Any, batch_idx: int) -> None:
        entropy = np.random.SeedSequence([self.seed, trainer.global_rank, batch_idx])
        torch.manual_seed(entropy.generate_state(1)[0])


class SyncNormsWithActivations(TorchSyncBatchNorm):
    """timm's norms hold their activations, which torch's converter would drop."""

    def apply(self, model: torch.nn.Module) -> torch.nn.Module:
        hooks = {name: layer._forward_hooks for name, layer in model.named_modules()}
        converted = convert_sync_batchnorm(model)
        for name, layer in converted.named_modules():
            layer._forward_hooks = hooks[name]  # Table 5's blocks hang on the norms
        return converted


def make_trainer(config: RunConfig, folder: RunFolder, budget: Budget) -> Trainer:
    settings = config.trainer
    options = settings.model_dump(include=PASSED_ON) | hardware_options(settings)
    options["plugins"].append(AtomicCheckpointIO())
    if settings.sync_batchnorm:
        options["plugins"].append(SyncNormsWithActivations())
    if isinstance(settings.profiler, dict):
        options["profiler"] = built("trainer.profiler", settings.profiler, Profiler)
    saving = Saving(folder.path, folder.weights, settings.checkpoint_seconds)
    own = [built(f"callbacks.{k}", v, Callback) for k, v in config.callbacks.items() if v]
    batches_a_step = settings.accumulate_grad_batches or 1
    interval = settings.val_check_interval
    try:
        return Trainer(
            **options,
            default_root_dir=folder.path,
            logger=False,  # until the folder is ours
            callbacks=[
                *(budget, Reseeding(config.seed), *own),
                *(saving, BudgetBar(), SaveAndStop(saving)),
            ],
            accumulate_grad_batches=batches_a_step,
            val_check_interval=interval and interval * batches_a_step,
            max_epochs=-1,
            check_val_every_n_epoch=None,
            num_sanity_val_steps=0,
            use_distributed_sampler=False,
            enable_checkpointing=any(isinstance(callback, Checkpoint) for callback in own),
            enable_progress_bar=False,
            enable_model_summary=False,
        )
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise FacadeError(f"trainer: {error}") from error


def fit(
    trainer: Trainer, learner: LightningModule, data: PhotoDataModule, checkpoint: Path | None
) -> None:
    if not data.val:
        trainer.limit_val_batches = 0
    try:
        trainer.fit(learner, datamodule=data, ckpt_path=checkpoint, weights_only=True)
    except MisconfigurationException as error:
        raise FacadeError(f"trainer: {error}") from error
    except (ProcessRaisedException, FacadeError) as error:
        # From a device's process or a loader's, an error arrives as its traceback.
        _, ours, message = str(error).rpartition("FacadeError: ")
        raise FacadeError(message) if ours else error from None
    except ProcessExitedException as error:
        number = -error.exit_code if error.exit_code < 0 else error.exit_code - BY_SIGNAL
        raise Stopped(number) if number in stop_signals() else FacadeError(error) from None
    except SystemExit as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # Lightning exits with 1
            raise Stopped(signal.SIGINT) from None
        raise
