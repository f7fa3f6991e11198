"""The model and the photos that a run starts with."""

from dataclasses import asdict, replace
from pathlib import Path

import torch

from facade.data.datasets import open_data
from facade.data.splits import Parts
from facade.errors import FacadeError
from facade.models.weights import Description, Model, load_weights, weights_path
from facade.training.config import RunConfig
from facade.training.saving import CHECKPOINT
from facade.training.transfer import transfer


def new_start(config: RunConfig) -> tuple[Model, Parts]:
    source = earlier = None
    if config.init_from and config.transfer:
        source = load_weights(config.init_from)
        if list(config.data.sets) == ["custom"]:
            earlier = weights_path(config.init_from).parent
    regions = source.description.regions if source else ()
    data, parts = open_data(config.data, config.split, regions, earlier=earlier)
    pretrained = config.pretrained and config.transfer
    return starting_model(config.model_copy(update={"data": data}), pretrained, source), parts


def resumed_start(config: RunConfig, folder: Path) -> tuple[Model, Parts]:
    """With the run's first classes and split, though the labels may have changed."""
    names = torch.load(folder / CHECKPOINT, "cpu", weights_only=True)["names"]
    data, parts = open_data(replace(config.data, **names), config.split, saved=folder)
    return starting_model(config.model_copy(update={"data": data})), parts


def starting_model(
    config: RunConfig, pretrained: bool = False, source: Model | None = None
) -> Model:
    options = dict(config.model)
    description = Description(
        architecture=options.pop("architecture"),
        options=options,
        classes=list(config.data.classes),
        regions=list(config.data.regions),
        resizing=config.resizing,
        data=asdict(config.data) | {"root": None},
        split=config.split,
    )
    try:
        model = Model(description.build(pretrained and not source), description)
    except (TypeError, ValueError, RuntimeError) as error:
        raise FacadeError(f"the settings under model do not make a network: {error}") from error
    if source:
        transfer(source, model)
    return model
