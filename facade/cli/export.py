"""`facade export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from facade.cli.arguments import OwnNetwork, Weights, allow

Engine = StrEnum("Engine", "onnx openvino safetensors")


def export(
    weights: Weights,
    engine: Annotated[Engine, typer.Option("--format", case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="An .onnx, .xml or .safetensors file, or a folder.")],
    int8: Annotated[bool, typer.Option("--int8", help="Compute, or store, in 8 bits.")] = False,
    calibrate: Annotated[
        Path | None, typer.Option(help="Photos like yours, which keep --int8 accurate.")
    ] = None,
    network: OwnNetwork = None,
) -> None:
    """Write a dense or patch_convnet model for another engine, or any weights in 16 bits."""
    from facade.deploy.export import export
    from facade.survey.photos import find_photos

    allow(network)
    photos = [photo.path for photo in find_photos([calibrate])] if calibrate else []
    print(export(weights, engine, out, int8, photos))
