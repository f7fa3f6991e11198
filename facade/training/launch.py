"""The Hydra entry, shared by `python train.py` and `facade train`."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from facade.errors import FacadeError, exit_on_error, report
from facade.files import read_dotenv
from facade.training.overrides import with_literal_paths

log = logging.getLogger(__name__)


@hydra.main("pkg://facade.conf", "config", version_base="1.3")
def _job(cfg: DictConfig) -> None:
    job = HydraConfig.get()
    if job.mode != RunMode.MULTIRUN:
        with exit_on_error():  # before Hydra can add a line of its own
            return _run(cfg, job, sweeping=False)
    try:
        _run(cfg, job, sweeping=True)
    except Exception as error:
        # Hydra goes on with the other jobs, and then raises the first error alone.
        report(FacadeError(f"job {job.job.num} failed: {error}"))
        raise


def _run(cfg: DictConfig, job: Any, sweeping: bool) -> None:
    # Imported late, so that --help and a mistyped key answer at once.
    from facade.training.config import CONFIG, METRICS
    from facade.training.jobs import folder_in_sweep, names_in_sweep, resumed
    from facade.training.progress import quieten_libraries
    from facade.training.run import train

    quieten_libraries()
    folder = Path(job.runtime.output_dir)
    if cfg.resume:
        folder, cfg = Path(cfg.resume).resolve(), resumed(cfg, job.overrides.task)
    elif sweeping:
        folder = folder_in_sweep(cfg, folder, Path(job.sweep.dir).resolve())
        if (folder / METRICS).exists():
            log.info("Already finished in %s", folder)
            return
        cfg.resume = str(folder) if (folder / CONFIG).exists() else None
    try:
        with _own_gpu(job) as gpu:
            name, group = names_in_sweep(job) if sweeping else (None, None)
            train(cfg, folder, name, group, gpu)
    finally:
        with suppress(OSError):
            Path(job.runtime.output_dir).rmdir()  # only if Hydra made it for nothing


def _own_gpu(job: Any) -> AbstractContextManager[int | None]:
    import torch

    from facade.training.hardware import free_gpu

    if job.runtime.choices["hydra/launcher"] != "gpus" or not torch.cuda.device_count():
        return nullcontext()
    return free_gpu(Path(job.sweep.dir), torch.cuda.device_count())


@contextmanager
def config_errors_explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, MissingConfigException) as error:
        raise _explained(error) from error


def _explained(error: Exception) -> FacadeError:
    """Hydra's and OmegaConf's messages in one line, without their advice to add unknown keys."""
    text = str(error).strip()
    if isinstance(error, MissingConfigException) and error.missing_cfg_file:
        group, _, choice = error.missing_cfg_file.partition("/")
        if group == "recipe" and "/" in choice:
            return FacadeError("model={} has no size={}".format(*choice.split("/", 1)))
        choices = ", ".join(option for option in error.options or () if option != "base")
        return FacadeError(f"{group}={choice} is not one of {choices}")
    if key := re.match(r"Could not override '(.+?)'", text):
        return FacadeError(
            f"{key[1]} is not a setting, or not one of this model; --help lists them"
        )
    return FacadeError(text.splitlines()[0] if text else f"cannot read the overrides: {error!r}")


def main(arguments: list[str] | None = None) -> None:
    read_dotenv()
    sys.argv[1:] = with_literal_paths(sys.argv[1:] if arguments is None else arguments)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us
    with exit_on_error(), config_errors_explained():
        _job()
