"""A folder of runs, grouped into the variants that a table compares."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from facade.errors import FacadeError
from facade.evaluation.resampling import FILE_NAME, PhotoScores
from facade.files import CONFIG, METRICS
from facade.structures import Array

Config = dict[str, Any]

# Runs that differ only in these are repeats of one variant.
REPEATS = ("seed", "resume", "workers", "logger.", "data.root", "trainer.")
BUDGETS = (
    "trainer.max_",
    "trainer.limit_test",
    "trainer.devices",
    "trainer.num_nodes",
    "trainer.precision",
)


@dataclass(frozen=True)
class Run:
    folder: Path
    config: Config
    metrics: dict[str, float]


@dataclass(frozen=True)
class Variant:
    name: str
    runs: list[Run]

    @property
    def config(self) -> Config:
        return self.runs[0].config

    def values(self, key: str) -> Array:
        return np.array([run.metrics[key] for run in self.runs if key in run.metrics])

    def photo_scores(self) -> list[PhotoScores]:
        return [PhotoScores.load(run.folder) for run in self.runs]


@dataclass(frozen=True)
class Sweep:
    variants: list[Variant]  # the baseline first
    unfinished: list[Path]


def read_sweep(root: Path) -> Sweep:
    groups, unfinished = defaultdict(list), []
    for path in sorted(root.expanduser().rglob(CONFIG), key=lambda p: (len(str(p)), p)):
        folder = path.parent
        try:
            config = yaml.safe_load(path.read_bytes())
            if not (isinstance(config, dict) and {"model", "schedule"} <= config.keys()):
                continue  # another tool's, such as wandb's
            if not ((folder / METRICS).exists() and (folder / FILE_NAME).exists()):
                unfinished.append(folder)
                continue
            run = Run(folder, config, json.loads((folder / METRICS).read_bytes()))
        except (ValueError, yaml.YAMLError) as error:
            raise FacadeError(f"{folder}: its config or scores cannot be read ({error})") from error
        groups[tuple(sorted(_settings(config).items()))].append(run)
    if not groups:
        raise FacadeError(
            f"{root} holds no finished run with test scores, and {len(unfinished)} others"
        )

    shared = set.intersection(*map(set, groups))
    variants = [Variant(_name(dict(settings), shared), runs) for settings, runs in groups.items()]
    return Sweep(sorted(variants, key=_additions), unfinished)


def _flat(config: Config, prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in config.items():
        flat |= (
            _flat(value, f"{prefix}{key}.")
            if isinstance(value, dict)
            else {prefix + key: str(value)}
        )
    return flat


def _settings(config: Config) -> dict[str, str]:
    flat = _flat(config | {"split": config["split"].rstrip("012345")})
    return {k: v for k, v in flat.items() if k.startswith(BUDGETS) or not k.startswith(REPEATS)}


def _name(settings: dict[str, str], shared: set[tuple[str, str]]) -> str:
    own = {key: value for key, value in settings.items() if (key, value) not in shared}
    if "model.relations" in own:  # these follow from it, unless they were set apart
        usual = str(int(own["model.relations"] != "0"))
        if settings["model.r1"] == settings["model.r2"] == usual:
            own = {key: value for key, value in own.items() if key not in ("model.r1", "model.r2")}
    parts = (f"{key.removeprefix('model.')}={value}".replace("'", "") for key, value in own.items())
    return " ".join(parts).replace("=None", "=none") or settings["model.architecture"]


def _additions(variant: Variant) -> tuple[int, str, int]:
    """Plain Mask R-CNN comes first. Otherwise variants stay in the order of their jobs."""
    model = variant.config["model"]
    added = [model.get(key) for key in ("attention", "relations", "rival")]
    return sum(map(bool, added)), str(model.get("attention") or ""), model.get("relations", 0)
