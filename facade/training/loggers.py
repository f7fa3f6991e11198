"""Where a run's curves go."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytorch_lightning.loggers import CSVLogger, Logger, WandbLogger

from facade.training.config import Config


@contextmanager
def run_logger(config: Config, folder: Path) -> Iterator[Logger]:
    """The run's logger, closed however the run ends, so that a sweep's jobs never merge."""
    if config["logger"]["name"] == "csv":
        logger = CSVLogger(folder, name="logs")  # a resumed run writes the next version
        yield logger
        logger.save()
        return

    import wandb

    logged_in = os.environ.get("WANDB_API_KEY") or wandb.setup().settings.api_key or _has_netrc()
    offline = config["logger"]["offline"] or not logged_in  # never wait at a login prompt
    failed = True
    try:
        yield WandbLogger(
            name=folder.name, save_dir=folder, offline=offline, project=config["logger"]["project"], config=config
        )
        failed = False
    finally:
        wandb.finish(exit_code=int(failed))


def _has_netrc() -> bool:
    from requests.utils import get_netrc_auth

    return bool(get_netrc_auth(os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")))
