"""`facade evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from facade.cli.arguments import Weights


def evaluate(
    weights: Weights,
    overrides: Annotated[
        list[str] | None,
        typer.Argument(help="data, data.*, split, part, trainer.limit_test_batches, hydra.run.dir"),
    ] = None,
    config_dir: Annotated[
        Path | None, typer.Option(help="Where to find the class that model._target_ names.")
    ] = None,
) -> None:
    """Score weights, by default on the test photos of their own run."""
    from facade.training.evaluate import evaluate

    evaluate(weights, overrides or [], config_dir)
