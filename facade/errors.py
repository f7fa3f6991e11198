"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

EXPORTING = ("nncf", "onnx", "onnxruntime", "onnxscript")


class FacadeError(Exception):
    """Bad input or a failed run. The message is one line that names the cause."""


def report(error: Exception | str) -> None:
    print("error:", *str(error).split(), file=sys.stderr)


@contextmanager
def exit_on_error() -> Iterator[None]:
    """For commands: bad input, a full disk or a denied path end in one line, not a traceback."""
    try:
        yield
    except (FacadeError, OSError) as error:
        report(error)
        sys.exit(1)
    except ModuleNotFoundError as error:
        extra = "'.[export]'" if error.name in EXPORTING else "."
        report(f"this needs {error.name}: in a clone of the project, run pip install {extra}")
        sys.exit(1)
