"""The `facade` command. Each subcommand imports what it needs, so that --help answers at once."""

import logging
import sys
from typing import Annotated

import typer

from facade.errors import exit_on_error

app = typer.Typer(
    help="Find windows and other elements in photos of buildings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
data = typer.Typer(help="Work with data sets.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(data, name="data")

Weights = Annotated[str, typer.Argument(help="A weights file, a run's folder, or shipped.")]


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def train(context: typer.Context) -> None:
    """Train and score a model. Takes Hydra overrides."""
    from facade.training.launch import main

    main(context.args)


@app.command()
def evaluate(
    weights: Weights,
    overrides: Annotated[
        list[str] | None,
        typer.Argument(help="data, data.*, split, part, trainer.limit_test_batches, hydra.run.dir"),
    ] = None,
) -> None:
    """Score weights, by default on the test photos of their own run."""
    from facade.training.evaluate import evaluate

    evaluate(weights, overrides or [])


@data.command()
def download(name: str) -> None:
    """Fetch a public data set into FACADE_DATA."""
    from facade.data.download import download

    download(name)


def main() -> None:
    logging.basicConfig(format="%(message)s", stream=sys.stdout)
    logging.getLogger("facade").setLevel(logging.INFO)
    with exit_on_error():
        app()
