"""One run, from a config to weights and scores."""

import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from omegaconf import DictConfig
from pytorch_lightning import Trainer, seed_everything

from facade.batches import collate
from facade.data.module import PhotoDataModule
from facade.data.readers.record import Record
from facade.data.splits import Parts
from facade.data.streams import TrainingStream
from facade.deploy.loading import load_model
from facade.errors import FacadeError
from facade.memory import keep_freed_memory
from facade.models.description import ARCHITECTURES
from facade.models.trained import TrainedNetwork
from facade.models.weights import allow_network
from facade.models.weights_file import FILE_NAME
from facade.training import requeue
from facade.training.budget import Budget, parse_duration
from facade.training.config import RunConfig, checked
from facade.training.features import feature_folder
from facade.training.folder import PICTURES, RunFolder, latest
from facade.training.hardware import allow_child_processes
from facade.training.loggers import log_results, run_logger
from facade.training.module import Learner
from facade.training.saving import CHECKPOINT, read_checkpoint
from facade.training.start import new_start, parts_to_learn, resumed_start
from facade.training.stopping import stoppable
from facade.training.testing import limited, score
from facade.training.trainer import fit, make_trainer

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
    if "_target_" in cfg.model:
        allow_network(str(cfg.model._target_))
    elif (architecture := config.model["architecture"]) not in ARCHITECTURES:
        raise FacadeError(f"model.architecture={architecture} is unknown; name yours by _target_")
    if gpu is not None:
        config.trainer.devices = [gpu]
    run = RunFolder(folder, Path(config.resume) if config.resume else None)
    budget = _budget(config)
    trainer = make_trainer(config, run, budget)
    keep_freed_memory()
    allow_child_processes()
    seed_everything(config.seed, verbose=False)

    with stoppable(folder, trainer.is_global_zero), ExitStack() as stack:
        if trainer.is_global_zero:
            stack.enter_context(run.held())
        model, parts = _start(config, run, budget)
        if not parts["train"]:
            raise FacadeError(f"split={config.split} leaves no photos to train on")
        if not any(config.data.weights.get(record.group, 1) for record in parts["train"]):
            raise FacadeError("data.weights leave no photos to train on")
        val = limited(parts["val"], config.trainer.limit_val_batches)
        test = limited(parts["test"], config.trainer.limit_test_batches)
        learner, data = _learner_and_data(config, model, budget, parts["train"], val)
        trainer.logger = stack.enter_context(run_logger(config, folder, name, group))
        if trainer.is_global_zero:
            stack.enter_context(run.filling(cfg, parts, test))
            requeue.mark(folder)
        log.info(
            "Training on %d photos; %d for val, %d for test", *map(len, (parts["train"], val, test))
        )
        if budget.progress < 1:
            with feature_folder(config.feature_folder) as features:
                model.network.keep_features_in(features)
                fit(trainer, learner, data, run.checkpoint)
        return _finish(run, trainer, budget, test) if trainer.is_global_zero else {}


def _start(config: RunConfig, run: RunFolder, budget: Budget) -> tuple[TrainedNetwork, Parts]:
    if not (run.source and run.checkpoint):
        return new_start(config)
    checkpoint = read_checkpoint(run.checkpoint)
    budget.catch_up(checkpoint)
    return resumed_start(config, run.source, checkpoint)


def _learner_and_data(
    config: RunConfig,
    model: TrainedNetwork,
    budget: Budget,
    photos: list[Record],
    val: list[Record],
) -> tuple[Learner, PhotoDataModule]:
    learning = parts_to_learn(config, model, photos)
    model.network.learn_only(learning)
    learns_objects = "objects" in learning or "box_head" in learning
    learner = Learner(model, config.schedule, budget, learns_objects, bool(config.min_score))
    learner.configure_optimizers()  # a mistake in it shows before anything is written
    overview = model.network.overview_side
    stream = TrainingStream(
        photos, config.augment, config.resizing, config.seed, overview, config.data.weights
    )
    batched = partial(
        collate, classes=model.description.classes, multiple=model.network.side_multiple
    )
    return learner, PhotoDataModule(
        stream, val, batched, config.schedule.batch_size, config.workers
    )


def _finish(
    run: RunFolder, trainer: Trainer, budget: Budget, test: list[Record]
) -> dict[str, float]:
    budget.catch_up(read_checkpoint(run.path / CHECKPOINT))  # other processes may have trained
    metrics = {"train/steps": budget.step, "train/seconds": budget.elapsed}
    best = load_model(latest(run.path, FILE_NAME), str(trainer.strategy.root_device))
    with TemporaryDirectory() as scratch:
        if test:
            metrics |= score(best, test, best.description.classes, "test", Path(scratch))
        run.finish(Path(scratch), metrics, test)
    assert trainer.logger
    trainer.logger.log_metrics(metrics, budget.step)
    log_results(trainer.logger, best, test, run.path)
    print(f"Weights and scores: {run.path}")
    if test:
        print(f"Pictures, truth on the left: {run.path / PICTURES}")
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
