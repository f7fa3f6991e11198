"""The Hydra entry, shared by `python train.py` and `facade train`."""

import os
import sys
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig


@hydra.main("pkg://facade.conf", "config", version_base="1.3")
def _job(cfg: DictConfig) -> None:
    from facade.training.run import train

    train(cfg, Path(HydraConfig.get().runtime.output_dir))


def main() -> None:
    _job()
