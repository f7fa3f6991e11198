"""The Hydra entry, shared by `python train.py` and `facade train`."""

import logging
import os
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from facade.errors import FacadeError, exit_on_error, report
from facade.files import CONFIG, METRICS, read_dotenv
from facade.training import requeue
from facade.training.overrides import config_errors_explained, for_hydra
from facade.training.own_code import importable
from facade.training.sweeper import CheckingSweeper, devices_asked

log = logging.getLogger(__name__)

INTERRUPTED = 130  # the exit status after Ctrl-C

OmegaConf.register_resolver("devices_asked", devices_asked, replace=True)


@hydra.main("pkg://facade.conf", "config", execution_whitelist="logging.StreamHandler")
def _job(cfg: DictConfig) -> None:
    job = HydraConfig.get()
    try:
        if job.mode != RunMode.MULTIRUN:
            with exit_on_error():  # before Hydra can add a line of its own
                return _run(cfg, job, sweep=None)
        _run(cfg, job, Path(job.sweep.dir).resolve())
    except Exception as error:
        if job.mode == RunMode.MULTIRUN:  # Hydra goes on, and then raises the first error alone
            report(FacadeError(f"job {job.job.num} failed: {error}"))
        raise
    finally:
        with suppress(OSError):
            Path(job.runtime.output_dir).rmdir()  # only if Hydra made it for nothing


def _run(cfg: DictConfig, job: Any, sweep: Path | None) -> None:
    # Imported late, so that --help and a mistyped key answer at once.
    from facade.training import jobs
    from facade.training.progress import prepare_output
    from facade.training.run import train

    prepare_output()
    sources = job.runtime.config_sources
    importable(*(source.path for source in sources if source.provider == "command-line"))
    folder = Path(job.runtime.output_dir)
    earlier = requeue.earlier_folders(folder)
    if cfg.resume:
        cfg = jobs.resumed(cfg, job.overrides.task)
        folder = Path(cfg.resume).resolve() if sweep else folder
        earlier = [] if folder.samefile(cfg.resume) else earlier
    elif sweep:
        jobs.check_earlier_stage(cfg, sweep)
        folder = jobs.free_folder(folder)
        earlier = [path.parent for path in sorted(sweep.rglob(CONFIG))]
    if same_job := jobs.folder_of_same_job(cfg, earlier):
        if (same_job / METRICS).exists():
            log.info("Already finished in %s", same_job)
            return
        folder, cfg.resume = same_job, str(same_job)
    name, group = jobs.names_in_sweep(job) if sweep else (None, None)
    with _own_gpu(job) as gpu:
        train(cfg, folder, name, group, gpu)


def _own_gpu(job: Any) -> AbstractContextManager[int | None]:
    import torch

    from facade.training.hardware import free_gpu

    if job.runtime.choices["hydra/launcher"] != "gpus" or not torch.cuda.device_count():
        return nullcontext()
    return free_gpu(Path(job.sweep.dir), torch.cuda.device_count())


def _register_plugins() -> None:
    Plugins.instance().register(CheckingSweeper)
    with suppress(ImportError):  # without the `launchers` extra
        from facade.training.slurm import SlurmLauncher

        Plugins.instance().register(SlurmLauncher)


def main(arguments: list[str] | None = None) -> None:
    read_dotenv()
    os.environ["HYDRA_FULL_ERROR"] = "1"  # so that errors reach us
    try:
        with exit_on_error(), config_errors_explained():
            sys.argv[1:] = for_hydra(sys.argv[1:] if arguments is None else arguments)
            _register_plugins()
            _job()
    except (KeyboardInterrupt, SystemExit) as stop:
        if isinstance(stop, SystemExit) and stop.code != INTERRUPTED:
            raise
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # all is closed, and unloading torch would take seconds more
