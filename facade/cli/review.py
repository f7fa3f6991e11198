"""`facade review`."""

from pathlib import Path
from typing import Annotated

import typer


def review(
    results: Annotated[Path, typer.Argument(help="A folder that predict or measure wrote.")],
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8642, or else a free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    photos: Annotated[
        Path | None, typer.Option(help="The folder of the photos, if they have moved.")
    ] = None,
) -> None:
    """Check and correct the walls in a browser."""
    from facade.review.serve import serve

    serve(results, photos, port, browser)
