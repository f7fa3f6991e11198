"""The model and the photos that a run starts with."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from facade.data.datasets import open_data
from facade.data.readers.record import Record
from facade.data.splits import Parts
from facade.errors import FacadeError
from facade.models.description import Description
from facade.models.trained import TrainedNetwork
from facade.models.transfer import transfer
from facade.models.weights import load_weights
from facade.models.weights_file import weights_path
from facade.training.config import RunConfig

PROBED_PHOTOS = 40  # spread over the training photos, to see what is labelled


def new_start(config: RunConfig) -> tuple[TrainedNetwork, Parts]:
    source = earlier = None
    if config.init_from and config.transfer:
        source = load_weights(config.init_from)
        if config.data.is_users_folder:
            earlier = weights_path(config.init_from).parent
    regions = source.description.regions if source else ()
    classes = source.description.classes if source and source.finds_walls else ()
    data, parts = open_data(config.data, config.split, classes, regions, earlier=earlier)
    pretrained = config.pretrained and config.transfer
    return starting_model(config.model_copy(update={"data": data}), pretrained, source), parts


def resumed_start(
    config: RunConfig, folder: Path, checkpoint: dict[str, Any]
) -> tuple[TrainedNetwork, Parts]:
    """With the run's first classes and split, though the labels may have changed."""
    data, parts = open_data(replace(config.data, **checkpoint["names"]), config.split, saved=folder)
    # init_from may have given the options and the threshold. Version 1 stored neither.
    options = config.model | checkpoint.get("options", {})
    min_score = checkpoint.get("min_score", Description.min_score)
    model = starting_model(config.model_copy(update={"data": data, "model": options}))
    return replace(model, description=replace(model.description, min_score=min_score)), parts


def parts_to_learn(config: RunConfig, model: TrainedNetwork, photos: list[Record]) -> list[str]:
    """Unless `learn` says, what the labels can teach."""
    if "box_head" in (config.learn or ()) and not config.init_from:
        raise FacadeError("learn=[box_head] needs a trained backbone and RPN: add init_from=RUN")
    if config.learn or not model.finds_walls:
        return list(config.learn or ["objects"])
    is_labelled = {"objects": False, "walls": False}
    for sample in (record.load() for record in photos[:: len(photos) // PROBED_PHOTOS + 1]):
        is_labelled["objects"] |= not sample.labelled.isdisjoint(model.description.classes)
        is_labelled["walls"] |= sample.walls is not None
    return [part for part, labelled in is_labelled.items() if labelled] or ["objects"]


def starting_model(
    config: RunConfig, pretrained: bool = False, source: TrainedNetwork | None = None
) -> TrainedNetwork:
    options = dict(config.model)
    if source:
        theirs = source.description.options
        # Only another encoder than the source's needs its published weights.
        pretrained &= options.get("overview") not in (None, theirs.get("overview"))
        for name in source.network.inherited_options:
            if name in options and options[name] is None:
                options[name] = theirs.get(name)
    description = Description(
        architecture=options.pop("architecture"),
        options=options,
        classes=list(config.data.classes),
        regions=list(config.data.regions),
        resizing=config.resizing,
        data=asdict(config.data) | {"root": None},
        split=config.split,
        min_score=config.min_score or (source.description if source else Description).min_score,
    )
    try:
        model = TrainedNetwork(description.build(pretrained), description)
    except (TypeError, ValueError, RuntimeError) as error:
        raise FacadeError(f"the settings under model do not make a network: {error}") from error
    if source:
        transfer(source, model)
    return model
