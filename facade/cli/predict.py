"""`facade predict`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

Format = StrEnum("Format", "openings labelme yolo classmap cityjson")


def predict(
    inputs: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    weights: Annotated[str, typer.Option(help="A weights file, run folder or export.")] = "shipped",
    min_score: Annotated[float | None, typer.Option(help="Default: the weights' own.")] = None,
    rectify: Annotated[bool, typer.Option("--rectify", help="Save frontal views.")] = False,
    tile: Annotated[int | None, typer.Option(help="A tile's side in pixels; 0 for none.")] = None,
    width_m: Annotated[float | None, typer.Option(help="One facade's width.")] = None,
    height_m: Annotated[float | None, typer.Option(help="One facade's height.")] = None,
    facades: Annotated[
        Path | None, typer.Option(help="A CSV of image, width, height, building and azimuth.")
    ] = None,
    formats: Annotated[
        list[Format] | None, typer.Option("--format", case_sensitive=False, help="Repeat for more.")
    ] = None,
) -> None:
    """Find windows in photos, and measure storeys and window-to-wall ratios."""
    from facade import load
    from facade.survey.batch import Request, predict_folder

    request = Request(inputs, out, frozenset(formats or ()), rectify, width_m, height_m, facades)
    if predict_folder(load(weights, min_score, tile), request):
        raise typer.Exit(1)
