"""`facade predict`."""

from pathlib import Path
from typing import Annotated

import typer

from facade.cli.arguments import (
    Footprints,
    Formats,
    Height,
    Out,
    Rectify,
    Sheet,
    StoreyHeight,
    Width,
)


def predict(
    inputs: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    out: Out,
    weights: Annotated[
        str, typer.Option(help="shipped, fast, a weights file, a run's folder or an export.")
    ] = "shipped",
    device: Annotated[str, typer.Option(help="Such as cpu or cuda:1.")] = "auto",
    min_score: Annotated[float | None, typer.Option(help="Default: the weights' own.")] = None,
    tile: Annotated[int | None, typer.Option(help="A tile's side in pixels; 0 for none.")] = None,
    walls: Annotated[
        Path | None, typer.Option(help="Labels whose walls replace the model's.")
    ] = None,
    rectify: Rectify = False,
    width_m: Width = None,
    height_m: Height = None,
    storey_height_m: StoreyHeight = None,
    facades: Sheet = None,
    footprints: Footprints = None,
    formats: Formats = None,
) -> None:
    """Find walls and windows in photos, and measure storeys and window-to-wall ratios."""
    from facade import load
    from facade.survey.labelled import Labels
    from facade.survey.photos import find_photos
    from facade.survey.predicted import Predictions
    from facade.survey.request import Facts, Request
    from facade.survey.run import survey

    request = Request(
        out, formats or (), rectify, width_m, height_m, storey_height_m, facades, footprints
    )
    photos = find_photos(inputs)
    facts = Facts(request, photos)
    drawn = Labels(walls) if walls else None
    if survey(Predictions(load(weights, min_score, tile, device), photos, drawn), request, facts):
        raise typer.Exit(1)
