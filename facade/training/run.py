"""One run, from a config to weights and scores."""

import json
import logging
from pathlib import Path
from typing import Any

import torch
from omegaconf import DictConfig
from pytorch_lightning import Trainer, seed_everything
from pytorch_lightning.loggers import Logger

from facade.data.datasets import DataConfig, load_parts
from facade.data.module import Facades
from facade.data.streams import TrainingStream
from facade.data.transforms import Augmentation
from facade.errors import FacadeError
from facade.files import write_text
from facade.images import Resizing
from facade.inference.weights import Description, Model, load_weights
from facade.training.budget import Budget, parse_duration
from facade.training.config import METRICS, Config, claim_folder, resolved
from facade.training.hardware import hardware_options
from facade.training.loggers import run_logger
from facade.training.module import Learner
from facade.training.progress import BudgetBar
from facade.training.saving import CHECKPOINT, AtomicCheckpointIO, Saving
from facade.training.schedule import Schedule
from facade.training.testing import limited, score
from facade.training.transfer import transfer

log = logging.getLogger(__name__)


def train(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """Train into `folder`, score the best weights on test, and return what metrics.json holds."""
    config = resolved(cfg)
    seed_everything(config["seed"], verbose=False)
    parts = load_parts(DataConfig(**config["data"]), config["split"])
    if not parts["train"]:
        raise FacadeError(f"split={config['split']} leaves no photos to train on")
    val = limited(parts["val"], config["trainer"]["limit_val_batches"])
    test = limited(parts["test"], config["trainer"]["limit_test_batches"])
    checkpoint = folder / CHECKPOINT if config["resume"] and (folder / CHECKPOINT).exists() else None
    model = _starting_model(config, fresh=not checkpoint)
    schedule = Schedule(**config["schedule"])
    budget = _budget(config["trainer"], schedule)
    augmentation = Augmentation(**config["augment"])
    stream = TrainingStream(parts["train"], augmentation, model.description.resizing, config["seed"])
    data = Facades(stream, val, model.description.classes, schedule.batch_size, config["workers"])

    with run_logger(config, folder) as logger:
        trainer = _trainer(config["trainer"], folder, budget, logger, validate=bool(val))
        claim_folder(folder, config, trainer.is_global_zero)
        log.info("%d photos to train on, %d for val, %d for test", len(stream.records), len(val), len(test))
        if not (checkpoint and _progress(checkpoint, budget)["progress"] >= 1):
            learner = Learner(model, schedule, budget)
            trainer.fit(learner, datamodule=data, ckpt_path=checkpoint, weights_only=True)
        if not trainer.is_global_zero:
            return {}

        spent = _progress(folder / CHECKPOINT, budget)
        metrics = {"train/steps": spent["steps"], "train/seconds": spent["seconds"]}
        if test:
            best = load_weights(folder)
            best.network.to(trainer.strategy.root_device)
            metrics |= score(best, test, best.description.classes, "test", folder / "pictures")
        logger.log_metrics(metrics, int(spent["steps"]))
    write_text(folder / METRICS, json.dumps(metrics, indent=1) + "\n")
    print(f"Weights and scores: {folder}")
    if test:
        print(f"Pictures (truth on the left): {folder / 'pictures'}")
    return metrics


def _starting_model(config: Config, fresh: bool) -> Model:
    options = dict(config["model"])
    description = Description(
        architecture=options.pop("architecture"),
        options=options,
        classes=config["data"]["classes"],
        regions=config["data"]["regions"],
        resizing=Resizing(**config["resizing"]),
        data=config["data"] | {"root": None},
        split=config["split"],
    )
    source = load_weights(config["init_from"]) if fresh and config["init_from"] else None
    model = Model(description.build(config["pretrained"] and fresh and not source), description)
    if source:
        transfer(source, model)
    return model


def _budget(options: Config, schedule: Schedule) -> Budget:
    steps, duration = options["max_steps"], options["max_time"]
    steps = None if steps == -1 else steps  # Lightning's way to say no limit
    if duration is None:
        return Budget(steps or schedule.steps, None)
    return Budget(steps, parse_duration(duration))


def _progress(checkpoint: Path, budget: Budget) -> dict[str, float]:
    state = torch.load(checkpoint, "cpu", weights_only=True, mmap=True)
    budget.load_state_dict(state["callbacks"][budget.state_key])
    steps = state["global_step"]
    return {"steps": steps, "seconds": budget.elapsed, "progress": budget.progress_at(steps)}


def _trainer(options: Config, folder: Path, budget: Budget, logger: Logger, validate: bool) -> Trainer:
    ours = ("max_steps", "max_time", "limit_val_batches", "limit_test_batches", "checkpoint_seconds")
    passed_on: dict[str, Any] = {key: value for key, value in options.items() if key not in ours}
    return Trainer(
        **passed_on | hardware_options(options),
        default_root_dir=folder,
        logger=logger,
        callbacks=[budget, Saving(folder, options["checkpoint_seconds"]), BudgetBar()],
        plugins=[AtomicCheckpointIO()],
        max_epochs=-1,
        check_val_every_n_epoch=None,
        limit_val_batches=None if validate else 0,
        num_sanity_val_steps=0,
        use_distributed_sampler=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
