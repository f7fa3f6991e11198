"""Where a run's curves go."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytorch_lightning.loggers import CSVLogger, Logger, WandbLogger

from facade.training.config import RunConfig


@contextmanager
def run_logger(config: RunConfig, folder: Path) -> Iterator[Logger]:
    """The run's logger, closed however the run ends, so that a sweep's jobs never merge."""
    if config.logger["name"] == "csv":
        logger = CSVLogger(folder, name="logs")  # a resumed run writes the next version
        yield logger
        logger.save()
        return

    import wandb
    from requests.utils import get_netrc_auth

    address = os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")
    logged_in = os.environ.get("WANDB_API_KEY") or get_netrc_auth(address)
    offline = config.logger["offline"] or not logged_in  # never wait at a login prompt
    failed = True
    try:
        yield WandbLogger(
            name=folder.name,
            save_dir=folder,
            offline=offline,
            project=config.logger["project"],
            config=config.model_dump(),
        )
        failed = False
    finally:
        wandb.finish(exit_code=int(failed))
