"""Where a run's curves go. Only logger=wandb sends anything off the machine."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytorch_lightning.loggers import CSVLogger, Logger, TensorBoardLogger, WandbLogger

from facade.classes import painted
from facade.data.readers.record import Record
from facade.errors import FacadeError
from facade.models.model import Model
from facade.models.weights_file import FILE_NAME
from facade.structures import ClassMap, Instances, Sample
from facade.training.config import RunConfig
from facade.training.own_code import built

log = logging.getLogger(__name__)

PHOTOS = 4


class _TensorBoardLogger(TensorBoardLogger):
    """The test's scores go into a second file, which within one second would replace the first."""

    def finalize(self, status: str) -> None:
        super().finalize(status)
        self._experiment, self._kwargs["filename_suffix"] = None, ".test"


@contextmanager
def run_logger(
    config: RunConfig, folder: Path, name: str | None, group: str | None
) -> Iterator[Logger]:
    """The run's logger, closed however the run ends, so that a sweep's jobs never merge."""
    if config.logger.get("name") == "wandb" and "_target_" not in config.logger:
        logger: Logger = _wandb_logger(config, folder, name, group)
    else:
        logger = _local_logger(config.logger, folder)
    failed = True
    try:
        if not isinstance(logger, CSVLogger | WandbLogger):
            logger.log_hyperparams(config.model_dump())
        yield logger
        logger.finalize("success")
        failed = False
    finally:
        if isinstance(logger, WandbLogger):
            logger.experiment.finish(exit_code=int(failed))


def _local_logger(settings: dict[str, Any], folder: Path) -> Logger:
    """A resumed run writes the next version under `logs`."""
    if "_target_" in settings:
        return built("logger", settings, Logger)
    if settings == {"name": "csv"}:
        return CSVLogger(folder, name="logs")
    if settings != {"name": "tensorboard"}:
        raise FacadeError(f"logger: {settings} is not csv, tensorboard, wandb or a _target_")
    try:
        return _TensorBoardLogger(folder, name="logs", default_hp_metric=False)
    except ModuleNotFoundError as error:
        raise FacadeError("logger=tensorboard needs `pip install tensorboard`") from error


def _wandb_logger(config: RunConfig, folder: Path, name: str | None, group: str | None) -> Logger:
    os.environ.setdefault("WANDB_SILENT", "true")
    import wandb

    chosen = {k: v for k, v in config.logger.items() if k != "name" and v is not None}
    if isinstance(chosen.get("tags"), str):
        chosen["tags"] = [chosen["tags"]]
    earlier = sorted(folder.glob("wandb/*run-*/run-*.wandb"))
    try:
        mode = wandb_mode(offline=chosen.pop("offline", False))
        ours: dict[str, Any] = {"mode": mode, "group": group, "config": config.model_dump()}
        ours["id"] = earlier[0].stem.removeprefix("run-") if earlier else None
        logger = WandbLogger(name or folder.name, folder, **ours | chosen)
        run = logger.experiment
    except (wandb.Error, TypeError, ValueError) as error:
        raise FacadeError(f"logger=wandb: {error}") from error
    if isinstance(run, wandb.Run) and not run.disabled:  # on the first process
        log.info("wandb: %s", f"offline, in {folder / 'wandb'}" if run.offline else run.url)
    return logger


def wandb_mode(offline: bool) -> str:
    """wandb's own setting, but offline where it would wait at a login prompt."""
    import wandb

    mode = wandb.setup().settings.mode
    if mode != "disabled" and offline:
        return "offline"
    return "offline" if mode == "online" and not wandb.login(prompt=False, verify=False) else mode


def log_results(logger: Logger, model: Model, records: Sequence[Record], folder: Path) -> None:
    """For wandb: some photos with their boxes and masks and, when online, the weights."""
    if not isinstance(logger, WandbLogger) or logger.experiment.disabled:
        return
    samples = [record.load() for record in records[:: max(len(records) // PHOTOS, 1)][:PHOTOS]]
    if samples:
        logger.experiment.log(
            {"test/photos": [_with_overlays(model, sample) for sample in samples]}
        )
    if not logger.experiment.offline:
        logger.experiment.log_artifact(folder / FILE_NAME, f"model-{logger.experiment.id}", "model")


def _with_overlays(model: Model, sample: Sample) -> Any:
    import wandb

    prediction, classes = model.predict(sample.image), model.object_classes
    found = model.objects(prediction.above(model.description.min_score))
    truth = sample.instances.named(*classes)
    maps = (
        (sample.class_map, prediction.class_map)
        if prediction.class_map
        else [painted(x, classes, sample.size) for x in (truth, found)]
    )
    # wandb numbers the classes of boxes and masks together.
    names = list(dict.fromkeys([*maps[0].names, *classes]))
    labels = dict(enumerate(names))

    def masks(class_map: ClassMap) -> dict[str, Any]:
        return {"mask_data": class_map.ids, "class_labels": labels}

    def boxes(instances: Instances) -> dict[str, Any]:
        data = [
            {
                "position": dict(zip(("minX", "minY", "maxX", "maxY"), box, strict=True)),
                "domain": "pixel",
                "class_id": names.index(label),
                "scores": {"score": score},
            }
            for box, label, score in zip(
                instances.boxes.tolist(), instances.labels, instances.scores.tolist(), strict=True
            )
        ]
        return {"box_data": data, "class_labels": labels}

    return wandb.Image(
        sample.image,
        caption=sample.name,
        boxes={"truth": boxes(truth), "prediction": boxes(found)},
        masks={"truth": masks(maps[0]), "prediction": masks(maps[1])},
    )
