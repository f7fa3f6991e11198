"""Where a run's curves go. Only logger=wandb sends anything off the machine."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pytorch_lightning.loggers import CSVLogger, Logger, WandbLogger
from requests.utils import get_netrc_auth

from facade.classes import painted
from facade.data.readers.record import Record
from facade.models.trained import TrainedModel
from facade.models.weights import FILE_NAME
from facade.structures import ClassMap, Instances, Sample
from facade.training.config import RunConfig

PHOTOS = 4


@contextmanager
def run_logger(
    config: RunConfig, folder: Path, name: str | None, group: str | None
) -> Iterator[Logger]:
    """The run's logger, closed however the run ends, so that a sweep's jobs never merge."""
    if config.logger["name"] == "csv":
        logger = CSVLogger(folder, name="logs")  # a resumed run writes the next version
        yield logger
        logger.save()
        return

    import wandb

    earlier = sorted(folder.glob("wandb/*run-*/run-*.wandb"))
    failed = True
    try:
        yield WandbLogger(
            name or folder.name,
            folder,
            id=earlier[0].stem.removeprefix("run-") if earlier else None,
            offline=config.logger["offline"] or not _may_go_online(),
            project=config.logger["project"],
            group=group,
            config=config.model_dump(),
        )
        failed = False
    finally:
        wandb.finish(exit_code=int(failed))


def _may_go_online() -> bool:
    """Without a key, wandb would wait at a login prompt."""
    address = os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")
    has_key = os.environ.get("WANDB_API_KEY") or get_netrc_auth(address)
    return bool(has_key) and os.environ.get("WANDB_MODE", "online") == "online"


def log_results(
    logger: Logger, model: TrainedModel, records: Sequence[Record], folder: Path
) -> None:
    """For wandb: some photos with their boxes and masks and, when online, the weights."""
    if not isinstance(logger, WandbLogger):
        return
    samples = [record.load() for record in records[:: max(len(records) // PHOTOS, 1)][:PHOTOS]]
    if samples:
        logger.experiment.log(
            {"test/photos": [_with_overlays(model, sample) for sample in samples]}
        )
    if not logger.experiment.offline:
        logger.experiment.log_artifact(folder / FILE_NAME, f"model-{logger.experiment.id}", "model")


def _with_overlays(model: TrainedModel, sample: Sample) -> Any:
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
