"""Comparing runs by their configs."""

from pathlib import Path
from typing import Any

import yaml

from facade.errors import FacadeError

type Config = dict[str, Any]

# Runs that differ only in these, or in their fold, are repeats. Any other key may change a score.
HARMLESS = (
    *("seed", "resume", "workers", "logger.", "feature_folder"),
    *("trainer.accelerator", "trainer.strategy", "trainer.benchmark", "trainer.deterministic"),
    *("trainer.log_every_n_steps", "trainer.checkpoint_seconds", "trainer.profiler"),
)


def read_config(path: Path) -> Config | None:
    """None if there is no such file, or if it is another tool's, such as wandb's."""
    try:
        config = yaml.safe_load(path.read_bytes()) if path.is_file() else None
    except yaml.YAMLError as error:
        raise FacadeError(f"{path} cannot be read ({error})") from error
    return config if isinstance(config, dict) and {"model", "schedule"} <= config.keys() else None


def flat(config: Config, prefix: str = "") -> dict[str, str]:
    settings: dict[str, str] = {}
    for key, value in config.items():
        if isinstance(value, dict):
            settings |= flat(value, f"{prefix}{key}.")
        else:
            settings[f"{prefix}{key}"] = str(value)
    return settings


def identity(config: Config) -> frozenset[tuple[str, str]]:
    """Equal for equal configs. A null equals a missing key, as in a run of an earlier version."""
    return frozenset((key, value) for key, value in flat(config).items() if value != "None")


def variant_settings(config: Config) -> dict[str, str]:
    """Those that repeats share."""
    settings = flat(config | {"split": str(config["split"]).rstrip("012345")})
    if config["data"]["sets"] != ["custom"]:  # a named set is the same wherever it lies
        settings.pop("data.root", None)
    return {key: value for key, value in settings.items() if not key.startswith(HARMLESS)}


def in_effect(config: Config) -> Config:
    """Without `transfer`, and without the starting weights that the run does not get."""
    transfer, source = config.get("transfer"), config.get("init_from")
    has_imagenet = config["model"].get("encoder") != "table1"
    return config | {
        "transfer": None,
        "init_from": source if transfer else None,
        "pretrained": bool(transfer and config.get("pretrained") and has_imagenet and not source),
    }
