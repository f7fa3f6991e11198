"""`facade evaluate`: a run's scores again, from its weights alone."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from omegaconf import DictConfig, OmegaConf
from pydantic import BaseModel

from facade.data.datasets import DataConfig, open_data
from facade.deploy.loading import load_model
from facade.errors import FacadeError
from facade.locking import locked
from facade.models.description import Description
from facade.models.weights import allow_network
from facade.models.weights_file import weights_path
from facade.training.config import Limit, checked, composed
from facade.training.folder import SCORES, holds_run, store_scores
from facade.training.overrides import PATH_KEYS, config_errors_explained, literal_path
from facade.training.own_code import importable
from facade.training.testing import limited, score
from facade.written import refuse_existing


class _Trainer(BaseModel, extra="forbid"):
    accelerator: Literal["auto", "cpu", "gpu", "cuda"] = "auto"
    limit_test_batches: Limit = None


class _Evaluation(BaseModel, extra="forbid"):
    data: DataConfig
    split: str
    part: Literal["train", "val", "test"] = "test"
    trainer: _Trainer = _Trainer()


def evaluate(
    weights: str, overrides: list[str], config_dir: Path | None = None
) -> dict[str, float]:
    """Print the scores. With hydra.run.dir, also write them and some pictures there."""
    if malformed := [override for override in overrides if "=" not in override]:
        raise FacadeError(f"{malformed[0]} is not an override such as split=fold0")
    settings = dict(override.split("=", 1) for override in overrides)
    if target := settings.pop("model._target_", None):
        importable(config_dir or ".")
        allow_network(target)
    asked = list(settings)
    model = load_model(weights, "cpu" if settings.get("trainer.accelerator") == "cpu" else "auto")
    out = settings.pop("hydra.run.dir", None)
    folder = Path(literal_path(out)) if out else None
    if folder:
        _check_free(folder)
    config = checked(_Evaluation, _config(model.description, settings))

    # Beside the weights lies their run's split, which holds unless another is asked for.
    as_trained = not any(key.startswith(("data", "split")) and key != "data.root" for key in asked)
    data = replace(config.data, regions=model.description.regions)
    data, parts = open_data(
        data, config.split, saved=weights_path(weights).parent if as_trained else None
    )
    classes = [name for name in data.classes if name in model.description.classes]
    records = limited(parts[config.part], config.trainer.limit_test_batches)
    if not records:
        raise FacadeError(f"split={config.split} has no {config.part} photos")
    if not folder:
        return score(model, records, classes, config.part, None)
    with locked(folder, "facade evaluate"), TemporaryDirectory() as scratch:
        scores = score(model, records, classes, config.part, Path(scratch))
        _check_free(folder)
        store_scores(Path(scratch), scores, folder)
    return scores


def _check_free(folder: Path) -> None:
    if holds_run(folder):  # scores there would pass for the run's own
        raise FacadeError(f"{folder} holds a run; choose another hydra.run.dir")
    refuse_existing(folder, SCORES)


def _config(description: Description, settings: dict[str, str]) -> DictConfig:
    cfg = OmegaConf.create({"data": description.data, "split": description.split})
    with config_errors_explained():
        if name := settings.pop("data", None):
            cfg.data = OmegaConf.to_container(composed(f"data={name}").data)
        for key, value in settings.items():
            if key in PATH_KEYS:
                OmegaConf.update(cfg, key, literal_path(value))
            else:
                cfg.merge_with_dotlist([f"{key}={value}"])
    return cfg
