"""Arguments that several commands take."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from facade.results.formats import Format

Weights = Annotated[str, typer.Argument(help="A weights file, a run's folder, shipped or fast.")]

Out = Annotated[Path, typer.Option(help="The folder for the results.")]
Rectify = Annotated[bool, typer.Option("--rectify", help="Save each wall seen square on.")]
Width = Annotated[float | None, typer.Option(help="The width of one photo's main wall.")]
Height = Annotated[float | None, typer.Option(help="The height of one photo's main wall.")]
StoreyHeight = Annotated[
    float | None, typer.Option(help="Gives metres to each wall that has no other size.")
]
Sheet = Annotated[
    Path | None, typer.Option(help="A sheet of each photo's size, building or position.")
]
Footprints = Annotated[
    Path | None, typer.Option(help="A GeoJSON map, which gives each wall its building and size.")
]
Formats = Annotated[
    list[Format] | None,
    typer.Option("--format", case_sensitive=False, help="Also write this. Repeat it for more."),
]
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
