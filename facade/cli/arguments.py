"""Arguments that several commands take."""

from typing import Annotated

import typer

Weights = Annotated[str, typer.Argument(help="A weights file, a run's folder, shipped or fast.")]
