"""`facade measure`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from facade.survey.request import Request

log = logging.getLogger(__name__)


def measure(
    labels: Annotated[Path, typer.Argument(help="Labelled photos, with shapes called wall.")],
    request: Request,
) -> None:
    """Measure walls and windows that people drew. No model is used."""
    from facade.survey.facts import Facts
    from facade.survey.labelled import Labels
    from facade.survey.run import survey

    drawn = Labels(labels)
    if not drawn.has_openings:
        log.warning("%s has no windows or doors; `facade predict --walls` would find them", labels)
    if survey(drawn, request, Facts(request, drawn.photos)):
        raise typer.Exit(1)
