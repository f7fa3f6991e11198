"""A run's config: checked, stored in its folder, and read back to resume."""

from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from facade.errors import FacadeError
from facade.files import write_text

Config = dict[str, Any]

CONFIG, METRICS = "config.yaml", "metrics.json"


def resolved(cfg: DictConfig) -> Config:
    return cast(Config, OmegaConf.to_container(cfg, resolve=True))


def claim_folder(folder: Path, config: Config, writes: bool) -> None:
    """Store the config, unless that would write over another run."""
    if not writes:
        return
    if (folder / CONFIG).exists() and not config["resume"]:
        raise FacadeError(
            f"{folder} already holds a run; continue it with resume={folder}, or choose "
            "another hydra.run.dir"
        )
    write_text(folder / CONFIG, OmegaConf.to_yaml(config | {"resume": None}))


def stored_config(folder: Path) -> DictConfig:
    if not (folder / CONFIG).is_file():
        raise FacadeError(f"resume={folder} is not a run's folder: it has no {CONFIG}")
    return cast(DictConfig, OmegaConf.load(folder / CONFIG))
