"""A folder of runs, grouped into the variants that a table compares."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facade.errors import FacadeError
from facade.evaluation.resampling import FILE_NAME, PhotoScores
from facade.files import CONFIG, METRICS
from facade.reports.settings import Config, identity, read_config, variant_settings
from facade.structures import Array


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
        folder, config = path.parent, read_config(path)
        if config is None:
            continue
        if not ((folder / METRICS).exists() and (folder / FILE_NAME).exists()):
            unfinished.append(folder)
            continue
        try:
            run = Run(folder, config, json.loads((folder / METRICS).read_bytes()))
        except ValueError as error:
            raise FacadeError(f"{folder / METRICS} cannot be read ({error})") from error
        groups[identity(variant_settings(config))].append(run)
    if not groups:
        raise FacadeError(
            f"{root} holds no finished run with test scores, and {len(unfinished)} others"
        )

    varying = {key for key, _ in frozenset.union(*groups) - frozenset.intersection(*groups)}
    variants = [Variant(_name(runs[0].config, varying), runs) for runs in groups.values()]
    return Sweep(sorted(variants, key=_additions), unfinished)


def _name(config: Config, varying: set[str]) -> str:
    settings = variant_settings(config)
    own = {key: value for key, value in settings.items() if key in varying}
    if "model.relations" in own:  # these follow from it, unless they were set apart
        usual = str(int(own["model.relations"] != "0"))
        if settings["model.r1"] == settings["model.r2"] == usual:
            own = {key: value for key, value in own.items() if key not in ("model.r1", "model.r2")}
    parts = (f"{key.removeprefix('model.')}={value}".replace("'", "") for key, value in own.items())
    network = settings.get("model._target_") or settings["model.architecture"]
    return " ".join(parts).replace("=None", "=none") or network


def _additions(variant: Variant) -> tuple[int, str, int]:
    """Plain Mask R-CNN comes first. Otherwise variants stay in the order of their jobs."""
    model = variant.config["model"]
    added = [model.get(key) for key in ("attention", "relations", "rival")]
    return sum(map(bool, added)), str(model.get("attention") or ""), model.get("relations", 0)
