"""The `facade` command. Each subcommand imports what it needs, so that --help answers at once."""

import logging

import typer

from facade.cli import data, evaluate, export, measure, predict, report, review, train
from facade.cli.interrupt import quick_interrupt
from facade.cli.measuring import measuring
from facade.errors import exit_on_error

app = typer.Typer(
    help="Find walls and windows in photos of buildings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(quick_interrupt()(measuring(predict.predict)))
app.command()(measuring(measure.measure))
app.command()(review.review)
app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)(train.train)
app.command()(evaluate.evaluate)
app.command()(report.report)
app.command()(export.export)

data_app = typer.Typer(help="Work with data sets.", no_args_is_help=True, rich_markup_mode=None)
data_app.command()(data.download)
data_app.command()(data.check)
data_app.command()(data.convert)
app.add_typer(data_app, name="data")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("facade").setLevel(logging.INFO)
    with exit_on_error():
        app()
