"""The options that `predict` and `measure` share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from facade.results.formats import Format
from facade.survey.request import Request


def _request(
    out: Annotated[Path, Option(help="The folder for the results.")],
    rectify: Annotated[bool, Option("--rectify", help="Save each wall seen square on.")] = False,
    width_m: Annotated[float | None, Option(help="The width of one photo's main wall.")] = None,
    height_m: Annotated[float | None, Option(help="The height of one photo's main wall.")] = None,
    storey_height_m: Annotated[
        float | None, Option(help="Gives metres to each wall that has no other size.")
    ] = None,
    facades: Annotated[
        Path | None, Option(help="A sheet of each photo's size, building or position.")
    ] = None,
    footprints: Annotated[
        Path | None, Option(help="A GeoJSON map, which gives each wall its building and size.")
    ] = None,
    formats: Annotated[
        list[Format] | None,
        Option("--format", case_sensitive=False, help="Also write this. Repeat it for more."),
    ] = None,
) -> Request:
    return Request(
        out, formats or (), rectify, width_m, height_m, storey_height_m, facades, footprints
    )


def measuring(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes these options in the place of its parameter `request`."""
    shared = signature(_request).parameters

    @wraps(command)
    def with_options(**options: Any) -> None:
        request = _request(**{name: options.pop(name) for name in shared})
        command(request=request, **options)

    own = [each for each in signature(command).parameters.values() if each.name != "request"]
    every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own, *shared.values())]
    with_options.__signature__ = Signature(every)  # type: ignore[attr-defined]
    return with_options
