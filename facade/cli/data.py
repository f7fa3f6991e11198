"""`facade data`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

LabelFormat = StrEnum("LabelFormat", "coco yolo labelme")
Labels = Annotated[Path, typer.Argument(help="A folder of labels, or one label file.")]


def download(name: str) -> None:
    """Fetch a public data set into FACADE_DATA."""
    from facade.data.download import download

    download(name)


def check(
    labels: Labels,
    as_json: Annotated[bool, typer.Option("--json", help="Print the totals alone.")] = False,
    sheet: Annotated[Path, typer.Option(help="Where to draw the labels.")] = Path(
        "contact_sheet.jpg"
    ),
) -> None:
    """Show what a folder of labels holds."""
    from facade.data.inspection import check, totals

    if as_json:
        print(json.dumps(totals(labels)))
    else:
        check(labels, sheet)


def convert(
    labels: Labels,
    to: Annotated[LabelFormat, typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="A new folder.")],
) -> None:
    """Write labels in another format."""
    from facade.data.convert import convert

    convert(labels, to, out)
