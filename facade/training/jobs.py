"""Which folder a job writes into, and with which config: new, resumed or part of a sweep."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from facade.errors import FacadeError
from facade.files import CONFIG, METRICS
from facade.models.dense.network import WIDTHS
from facade.reports.settings import identity, read_config
from facade.training.config import RunConfig, checked, plain
from facade.training.folder import latest
from facade.training.own_code import targets

MAY_CHANGE = ("trainer.", "workers", "data.root", "resume")


def resumed(cfg: DictConfig, overrides: Sequence[str]) -> DictConfig:
    """The stored config, with the overrides that leave it the same experiment."""
    config = read_config(latest(Path(cfg.resume), CONFIG))
    if config is None:
        raise FacadeError(f"resume={cfg.resume} is not a run's folder: it has no run's {CONFIG}")
    if unnamed := targets(config) - targets(plain(cfg)):  # a file never chooses code to run
        raise FacadeError(
            f"{cfg.resume} was trained with {min(unnamed)}, which runs only if you name it; "
            f"type the first command again, with resume={cfg.resume}"
        )
    stored = OmegaConf.create(config | {"resume": cfg.resume})
    keys = [override.partition("=")[0].lstrip("+~") for override in overrides]
    for key in keys:
        if key.startswith(MAY_CHANGE):
            OmegaConf.update(stored, key, OmegaConf.select(cfg, key), merge=False)
    # The first command may be typed again in full.
    others = [key for key in keys if not key.startswith(MAY_CHANGE)]
    if others and _experiment(cfg) != _experiment(stored):
        raise FacadeError(
            f"resume reloads the run's config, so {others[0]} cannot be set; only trainer.*, "
            "workers and data.root can. To start a new run from its weights, use init_from"
        )
    return stored


def _experiment(cfg: DictConfig) -> object:
    return {item for item in _job(cfg) if not item[0].startswith(MAY_CHANGE)}


def _job(cfg: DictConfig) -> frozenset[tuple[str, str]]:
    """With defaults filled in, since a run of an earlier version lacks the later keys."""
    config = checked(RunConfig, cfg).model_dump(mode="json", exclude={"resume"})
    if config["model"].get("widths") == list(WIDTHS):  # version 1 spelled out this default
        del config["model"]["widths"]
    return identity(config)


def folder_of_same_job(cfg: DictConfig, folders: Iterable[Path]) -> Path | None:
    wanted = _job(cfg)
    for folder in folders:
        with suppress(FacadeError):  # an unreadable config is not this job's
            if _job(OmegaConf.create(read_config(folder / CONFIG) or {})) == wanted:
                return folder
    return None


def free_folder(offered: Path) -> Path:
    others = (offered.with_name(f"{offered.name}_{number}") for number in itertools.count(1))
    return next(f for f in itertools.chain([offered], others) if not (f / CONFIG).exists())


def check_earlier_stage(cfg: DictConfig, sweep: Path) -> None:
    """A job that starts from another job of its sweep needs that job's final weights."""
    source = Path(cfg.init_from or "shipped").resolve()
    if source.parent == sweep and source.name.isdecimal():
        if source.with_name(f"{source.name}_1").exists():
            raise FacadeError(
                f"{source} was trained with other settings; use a new hydra.sweep.dir"
            )
        if not (source / METRICS).exists():
            raise FacadeError(f"it starts from {source}, which has not finished")


def names_in_sweep(hydra: Any) -> tuple[str, str]:
    """A job's name, from the overrides that vary, and its sweep's."""
    sweep = Path(hydra.sweep.dir).resolve()
    whole: Any = OmegaConf.load(sweep / "multirun.yaml")
    listed = [f"{key}={value}" for key, value in (whole.hydra.sweeper.params or {}).items()]
    parsed = OverridesParser.create().parse_overrides([*listed, *whole.hydra.overrides.task])
    is_swept = {override.get_key_element(): override.is_sweep_override() for override in parsed}
    varying = [text for text in hydra.overrides.task if is_swept.get(text.partition("=")[0])]
    return " ".join(text.lstrip("+") for text in varying) or sweep.name, sweep.name
