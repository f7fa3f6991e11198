"""One run, from a config to weights and scores."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

import torch
from omegaconf import DictConfig
from pytorch_lightning import Trainer, seed_everything
from pytorch_lightning.loggers import Logger
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from torch.multiprocessing import ProcessRaisedException

from facade.batches import collate
from facade.data.module import PhotoDataModule
from facade.data.splits import save_split
from facade.data.streams import TrainingStream
from facade.errors import FacadeError
from facade.files import METRICS, write_text
from facade.models.weights import load_weights
from facade.training.budget import Budget, parse_duration
from facade.training.config import RunConfig, TrainerConfig, checked, claim_folder
from facade.training.features import feature_folder
from facade.training.hardware import hardware_options, keep_freed_memory
from facade.training.loggers import log_results, run_logger
from facade.training.module import Learner
from facade.training.progress import BudgetBar
from facade.training.saving import CHECKPOINT, AtomicCheckpointIO, Saving
from facade.training.start import new_start, parts_to_learn, resumed_start
from facade.training.testing import limited, score

log = logging.getLogger(__name__)


def train(
    cfg: DictConfig,
    folder: Path,
    name: str | None = None,
    group: str | None = None,
    gpu: int | None = None,
) -> dict[str, float]:
    """Train into `folder`, score the best weights on test, and return what metrics.json holds.

    `name` and `group` are the run's and its sweep's, for wandb. `gpu` is one to keep to.
    """
    config = checked(RunConfig, cfg)
    budget = _budget(config)
    keep_freed_memory()
    seed_everything(config.seed, verbose=False)
    checkpoint = folder / CHECKPOINT if config.resume and (folder / CHECKPOINT).exists() else None
    model, parts = resumed_start(config, folder) if checkpoint else new_start(config)
    if not parts["train"]:
        raise FacadeError(f"split={config.split} leaves no photos to train on")
    val = limited(parts["val"], config.trainer.limit_val_batches)
    test = limited(parts["test"], config.trainer.limit_test_batches)
    learning = parts_to_learn(config, parts["train"])
    model.network.learn_only(learning)
    learner = Learner(model, config.schedule, budget, "objects" in learning)
    stream = TrainingStream(
        parts["train"],
        config.augment,
        config.resizing,
        config.seed,
        model.network.overview_side,
        config.data.weights,
    )
    batched = partial(
        collate, classes=model.description.classes, multiple=model.network.side_multiple
    )
    data = PhotoDataModule(stream, val, batched, config.schedule.batch_size, config.workers)

    with run_logger(config, folder, name, group) as logger:
        trainer = _trainer(config.trainer, folder, budget, logger, bool(val), gpu)
        if trainer.is_global_zero:
            claim_folder(folder, cfg)
            save_split(parts, folder)
            (folder / METRICS).unlink(missing_ok=True)  # an extended run is not finished
        log.info(
            "Training on %d photos; %d for val, %d for test", *map(len, (parts["train"], val, test))
        )
        if not (checkpoint and budget.progress_at(_steps_taken(checkpoint, budget)) >= 1):
            with feature_folder(config.feature_folder) as features:
                model.network.keep_features_in(features)
                _fit(trainer, learner, data, checkpoint)
        if not trainer.is_global_zero:
            return {}

        steps = _steps_taken(folder / CHECKPOINT, budget)
        metrics = {"train/steps": steps, "train/seconds": budget.elapsed}
        best = load_weights(folder)
        best.network.to(trainer.strategy.root_device)
        if test:
            metrics |= score(best, test, best.description.classes, "test", folder)
        logger.log_metrics(metrics, steps)
        log_results(logger, best, test, folder)
    write_text(folder / METRICS, json.dumps(metrics, indent=1) + "\n")
    print(f"Weights and scores: {folder}")
    if test:
        print(f"Pictures, truth on the left: {folder / 'pictures'}")
    return metrics


def _budget(config: RunConfig) -> Budget:
    steps, duration = config.trainer.max_steps, config.trainer.max_time
    if steps == 0:
        raise FacadeError(
            "trainer.max_steps=0 trains nothing; to score weights, use facade evaluate"
        )
    steps = None if steps == -1 else steps  # Lightning's way to say no limit
    if duration is None:
        return Budget(steps or config.schedule.steps, None)
    return Budget(steps, parse_duration(duration))


def _steps_taken(checkpoint: Path, budget: Budget) -> int:
    """Also brings the budget's clock up to the checkpoint's."""
    state = torch.load(checkpoint, "cpu", weights_only=True)
    budget.load_state_dict(state["callbacks"][budget.state_key])
    return state["global_step"]


def _trainer(
    config: TrainerConfig,
    folder: Path,
    budget: Budget,
    logger: Logger,
    validate: bool,
    gpu: int | None,
) -> Trainer:
    options = config.model_extra or {}
    fixed: dict[str, Any] = {
        "default_root_dir": folder,
        "logger": logger,
        "callbacks": [budget, Saving(folder, config.checkpoint_seconds), BudgetBar()],
        "plugins": [AtomicCheckpointIO()],
        "max_epochs": -1,
        "check_val_every_n_epoch": None,
        "limit_val_batches": None if validate else 0,
        "num_sanity_val_steps": 0,
        "use_distributed_sampler": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    pinned: dict[str, Any] = {} if gpu is None else {"devices": [gpu], "strategy": "auto"}
    try:
        return Trainer(**options | hardware_options(options) | pinned, **fixed)
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise FacadeError(f"trainer: {error}") from error


def _fit(
    trainer: Trainer, learner: Learner, data: PhotoDataModule, checkpoint: Path | None
) -> None:
    try:
        trainer.fit(learner, datamodule=data, ckpt_path=checkpoint, weights_only=True)
    except ProcessRaisedException as error:  # another process's error arrives as its traceback
        _, ours, message = str(error).rpartition("FacadeError: ")
        raise FacadeError(message) if ours else error from None
