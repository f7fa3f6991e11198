"""`facade measure`."""

import logging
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

log = logging.getLogger(__name__)


def measure(
    labels: Annotated[Path, typer.Argument(help="Labelled photos, with shapes called wall.")],
    out: Out,
    rectify: Rectify = False,
    width_m: Width = None,
    height_m: Height = None,
    storey_height_m: StoreyHeight = None,
    facades: Sheet = None,
    footprints: Footprints = None,
    formats: Formats = None,
) -> None:
    """Measure walls and windows that people drew. No model is used."""
    from facade.survey.labelled import Labels
    from facade.survey.request import Facts, Request
    from facade.survey.run import survey

    request = Request(
        out, formats or (), rectify, width_m, height_m, storey_height_m, facades, footprints
    )
    drawn = Labels(labels)
    if not drawn.has_openings:
        log.warning("%s has no windows or doors; `facade predict --walls` would find them", labels)
    if survey(drawn, request, Facts(request, drawn.photos)):
        raise typer.Exit(1)
