"""`facade predict`."""

from pathlib import Path
from typing import Annotated

import typer

from facade.cli.arguments import OwnNetwork, allow
from facade.survey.request import Request


def predict(
    inputs: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    request: Request,
    weights: Annotated[
        str, typer.Option(help="shipped, fast, a weights file, a run's folder or an export.")
    ] = "shipped",
    device: Annotated[str, typer.Option(help="Such as cpu or cuda:1.")] = "auto",
    min_score: Annotated[float | None, typer.Option(help="Default: the weights' own.")] = None,
    tile: Annotated[int | None, typer.Option(help="A tile's side in pixels; 0 for none.")] = None,
    walls: Annotated[
        Path | None, typer.Option(help="Labels whose walls replace the model's.")
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="K/N", help="Take the Kth of N shares of the photos.")
    ] = None,
    network: OwnNetwork = None,
) -> None:
    """Find walls and windows in photos, and measure storeys and window-to-wall ratios."""
    from facade import load
    from facade.results.sharing import Shard
    from facade.survey.photos import find_photos

    share = None if shard is None else Shard.parse(shard)
    photos = find_photos(inputs)
    allow(network)
    predictor = load(weights, min_score, tile, device)  # first, as it compiles during the imports

    from facade.survey.facts import Facts
    from facade.survey.labelled import Labels
    from facade.survey.predicted import Predictions
    from facade.survey.run import survey, survey_shard

    facts = Facts(request, photos)
    model = Predictions(predictor, photos, Labels(walls) if walls else None)
    failed = survey_shard(model, request, facts, share) if share else survey(model, request, facts)
    if failed:
        raise typer.Exit(1)
