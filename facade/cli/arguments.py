"""Arguments that several commands take."""

import sys
from pathlib import Path
from typing import Annotated

import typer

Weights = Annotated[str, typer.Argument(help="A weights file, a run's folder, shipped or fast.")]
OwnNetwork = Annotated[
    str | None,
    typer.Option(metavar="MODULE.CLASS", help="Allows weights of this class of your own."),
]


def allow(network: str | None) -> None:
    """Its module may be installed, or lie in the current folder."""
    if network:
        from facade.models.weights import allow_network

        sys.path.append(str(Path.cwd()))
        allow_network(network)
