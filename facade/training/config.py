"""A run's config: checked, stored in its folder, and read back."""

from pathlib import Path
from typing import Annotated, Any, Literal

from hydra import compose, initialize_config_module
from omegaconf import DictConfig, OmegaConf
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from facade.data.datasets import DataConfig
from facade.data.transforms import Augmentation
from facade.errors import FacadeError
from facade.files import CONFIG, write_text
from facade.images import Resizing
from facade.training.schedule import Schedule

# As Lightning reads a limit: a whole number counts photos, and a float is a share of them.
Limit = Annotated[int, Field(ge=0, strict=True)] | Annotated[float, Field(ge=0, le=1)] | None


class TrainerConfig(BaseModel, extra="allow"):
    """The keys that we act on ourselves. Lightning's Trainer gets the others."""

    max_steps: Annotated[int, Field(ge=-1)] | None
    max_time: Any
    limit_val_batches: Limit
    limit_test_batches: Limit
    checkpoint_seconds: float


class RunConfig(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    model: dict[str, Any]
    size: str
    resizing: Resizing
    augment: Augmentation
    schedule: Schedule
    data: DataConfig
    split: str
    seed: Annotated[NonNegativeInt, Field(lt=2**32)]
    resume: str | None
    init_from: str | None
    pretrained: bool
    transfer: bool
    learn: list[Literal["objects", "walls", "encoder"]] | None = None
    feature_folder: str | None = None
    workers: NonNegativeInt | None
    logger: dict[str, Any]
    trainer: TrainerConfig


def composed(*overrides: str) -> DictConfig:
    """The config that `train.py` would get."""
    with initialize_config_module("facade.conf"):
        return compose("config", list(overrides))


def checked[Checked: BaseModel](schema: type[Checked], cfg: DictConfig) -> Checked:
    try:
        return schema.model_validate(OmegaConf.to_container(cfg, resolve=True))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"][:2])
        value = "" if first["type"] == "missing" else f"={first['input']}"  # the whole config
        raise FacadeError(f"{key}{value}: {first['msg']}") from error


def claim_folder(folder: Path, cfg: DictConfig) -> None:
    """Store the config, unless that would write over another run."""
    if (folder / CONFIG).exists() and not cfg.resume:
        raise FacadeError(
            f"{folder} already holds a run; continue it with resume={folder}, or choose "
            "another hydra.run.dir"
        )
    stored = OmegaConf.merge(cfg, {"resume": None})
    write_text(folder / CONFIG, OmegaConf.to_yaml(stored, resolve=True))


def stored_config(folder: Path) -> DictConfig:
    stored = OmegaConf.load(folder / CONFIG) if (folder / CONFIG).is_file() else None
    if not isinstance(stored, DictConfig):
        raise FacadeError(f"resume={folder} is not a run's folder: it has no {CONFIG}")
    return stored
