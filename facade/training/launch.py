"""The Hydra entry, shared by `python train.py` and `facade train`."""

import logging
import os
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from facade.errors import FacadeError, exit_on_error, report
from facade.files import CONFIG, METRICS, read_dotenv
from facade.training.overrides import config_errors_explained, with_literal_paths

log = logging.getLogger(__name__)


@hydra.main("pkg://facade.conf", "config")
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
    from facade.training.jobs import check_earlier_stage, folder_in_sweep, names_in_sweep, resumed
    from facade.training.progress import quieten_libraries
    from facade.training.run import train

    quieten_libraries()
    folder = Path(job.runtime.output_dir)
    if cfg.resume:
        folder, cfg = Path(cfg.resume).resolve(), resumed(cfg, job.overrides.task)
    elif sweeping:
        sweep = Path(job.sweep.dir).resolve()
        check_earlier_stage(cfg, sweep)
        folder = folder_in_sweep(cfg, folder, sweep)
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


def main(arguments: list[str] | None = None) -> None:
    read_dotenv()
    sys.argv[1:] = with_literal_paths(sys.argv[1:] if arguments is None else arguments)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us
    with exit_on_error(), config_errors_explained():
        _job()
