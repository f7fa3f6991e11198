"""The `facade` command. Each subcommand imports what it needs, so that --help answers at once."""

import json
import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from facade.errors import exit_on_error

app = typer.Typer(
    help="Find windows and other elements in photos of buildings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
data = typer.Typer(help="Work with data sets.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(data, name="data")

Weights = Annotated[str, typer.Argument(help="A weights file, a run's folder, or shipped.")]
Format = StrEnum("Format", "openings labelme yolo classmap cityjson")
LabelFormat = StrEnum("LabelFormat", "coco yolo labelme")
Engine = StrEnum("Engine", "onnx openvino")


@app.command()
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
    from facade.inference.batch import Request, predict_folder

    request = Request(inputs, out, frozenset(formats or ()), rectify, width_m, height_m, facades)
    if predict_folder(load(weights, min_score, tile), request):
        raise typer.Exit(1)


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def train(context: typer.Context) -> None:
    """Train and score a model. Takes Hydra overrides."""
    from facade.training.launch import main

    main(context.args)


@app.command()
def evaluate(
    weights: Weights,
    overrides: Annotated[
        list[str] | None,
        typer.Argument(help="data, data.*, split, part, trainer.limit_test_batches, hydra.run.dir"),
    ] = None,
) -> None:
    """Score weights, by default on the test photos of their own run."""
    from facade.training.evaluate import evaluate

    evaluate(weights, overrides or [])


@app.command()
def report(runs_dir: Path) -> None:
    """Turn a sweep into the papers' table and chart."""
    from facade.reports.report import write_report

    write_report(runs_dir)


@app.command()
def export(
    weights: Weights,
    engine: Annotated[Engine, typer.Option("--format", case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="An .onnx or .xml file, or a folder.")],
    int8: Annotated[bool, typer.Option("--int8", help="Store weights in 8 bits.")] = False,
) -> None:
    """Write a dense or patch_convnet model for another engine."""
    from facade.inference.export import export

    print(export(weights, engine, out, int8))


@data.command()
def download(name: str) -> None:
    """Fetch a public data set into FACADE_DATA."""
    from facade.data.download import download

    download(name)


@data.command()
def check(
    folder: Path,
    as_json: Annotated[bool, typer.Option("--json", help="Print the totals alone.")] = False,
    sheet: Annotated[Path, typer.Option(help="Where to draw the labels.")] = Path(
        "contact_sheet.jpg"
    ),
) -> None:
    """Show what a folder of labels holds."""
    from facade.data.inspection import check, totals

    if as_json:
        print(json.dumps(totals(folder)))
    else:
        check(folder, sheet)


@data.command()
def convert(
    folder: Path,
    to: Annotated[LabelFormat, typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="A new folder.")],
) -> None:
    """Write labels in another format."""
    from facade.outputs.datasets import convert

    convert(folder, to, out)


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("facade").setLevel(logging.INFO)
    with exit_on_error():
        app()
