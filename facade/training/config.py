"""A run's config: composed and checked."""

from typing import Annotated, Any, Literal

from hydra import compose, initialize_config_module
from omegaconf import DictConfig, OmegaConf
from pydantic import (
    BaseModel,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
)

from facade.data.datasets import DataConfig
from facade.data.transforms import Augmentation
from facade.errors import FacadeError
from facade.images import Resizing
from facade.training.schedule import Schedule

# As Lightning reads a limit: a whole number counts photos, and a float is a share of them.
Limit = Annotated[int, Field(ge=0, strict=True)] | Annotated[float, Field(ge=0, le=1)] | None

NO_EPOCHS = "a run has no epochs; set trainer.max_steps or trainer.max_time"
FEW_PHOTOS = "not supported; data.limit=N keeps to a few photos"
ADVICE = {
    "trainer.max_epochs": NO_EPOCHS,
    "trainer.min_epochs": NO_EPOCHS,
    "trainer.check_val_every_n_epoch": "a run has no epochs; set trainer.val_check_interval",
    "trainer.fast_dev_run": "not supported; try trainer.max_steps=1 data.limit=2",
    "trainer.overfit_batches": FEW_PHOTOS,
    "trainer.limit_train_batches": FEW_PHOTOS,
    "trainer.callbacks": "list them under the key callbacks",
    "trainer.logger": "choose one with logger=",
    "trainer.devices": "not a number of devices, a list of their indices, or auto",
    "trainer.strategy": "not auto, ddp or ddp_find_unused_parameters_true",
    "trainer.precision": "not auto, 32-true, bf16-mixed or 16-mixed",
}


class TrainerConfig(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    """The arguments of Lightning's Trainer that suit a run without epochs, and one of our own."""

    max_steps: Annotated[int, Field(ge=-1)] | None
    max_time: Any
    accelerator: str
    devices: PositiveInt | Annotated[list[int], Field(min_length=1)] | Literal["auto", -1]
    num_nodes: PositiveInt
    strategy: Annotated[str, Field(pattern="^(auto|ddp(_spawn)?(_find_unused_parameters_true)?)$")]
    precision: Annotated[str, Field(pattern="^(auto|32(-true)?|(bf)?16(-mixed)?)$")]
    accumulate_grad_batches: PositiveInt | None = None
    gradient_clip_val: NonNegativeFloat | None
    gradient_clip_algorithm: str | None = None
    sync_batchnorm: bool | None = None
    val_check_interval: Annotated[int, Field(gt=0, strict=True)] | None
    limit_val_batches: Limit
    limit_test_batches: Limit
    log_every_n_steps: NonNegativeInt
    profiler: str | dict[str, Any] | None = None
    deterministic: bool | Literal["warn"] | None = None
    benchmark: bool | None = None
    inference_mode: bool = True
    detect_anomaly: bool = False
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
    learn: list[Literal["objects", "walls", "encoder", "box_head"]] | None = None
    min_score: Annotated[float, Field(gt=0, le=1)] | None = None
    feature_folder: str | None = None
    workers: NonNegativeInt | None
    logger: dict[str, Any]
    callbacks: dict[str, dict[str, Any] | None] = {}
    trainer: TrainerConfig

    @field_validator("model")
    @classmethod
    def _target_is_the_architecture(cls, model: dict[str, Any]) -> dict[str, Any]:
        options = {key: value for key, value in model.items() if key != "_target_"}
        return options | {"architecture": model.get("_target_", model.get("architecture"))}


def composed(*overrides: str) -> DictConfig:
    """The config that `train.py` would get."""
    with initialize_config_module("facade.conf"):
        return compose("config", list(overrides))


def plain(cfg: DictConfig) -> Any:
    return OmegaConf.to_container(cfg, resolve=True)


def checked[Checked: BaseModel](schema: type[Checked], cfg: DictConfig) -> Checked:
    try:
        return schema.model_validate(plain(cfg))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"][:2])
        value = "" if first["type"] == "missing" else f"={first['input']}"  # the whole config
        cause = "not a setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise FacadeError(f"{key}{value}: {ADVICE.get(key, cause)}") from error
