"""`facade export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from facade.cli.arguments import Weights

Engine = StrEnum("Engine", "onnx openvino safetensors")


def export(
    weights: Weights,
    engine: Annotated[Engine, typer.Option("--format", case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="An .onnx, .xml or .safetensors file, or a folder.")],
    int8: Annotated[bool, typer.Option("--int8", help="Store weights in 8 bits.")] = False,
) -> None:
    """Write a dense or patch_convnet model for another engine, or any weights in 16 bits."""
    from facade.deploy.export import export

    print(export(weights, engine, out, int8))
