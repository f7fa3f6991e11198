"""Reporting whatever is wrong in a label file against that file."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

from shapely.errors import ShapelyError
from yaml import YAMLError

from facade.errors import FacadeError

MALFORMED = (
    *(TypeError, ValueError, AttributeError, LookupError, OverflowError, RecursionError),
    *(ParseError, YAMLError, csv.Error, ShapelyError),
)


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise FacadeError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except KeyError as error:
        raise FacadeError(f"{path}: cannot be read as {kind}: it lacks {error}") from error
    except MALFORMED as error:
        raise FacadeError(f"{path}: cannot be read as {kind}: {error}") from error


def first_text(path: Path) -> str:
    """The start of a file, for telling what kind it is. Only its ASCII is to be relied on."""
    with path.open("rb") as file:
        return file.read(4096).decode("utf-8-sig", "ignore").replace("\0", "").lstrip()
