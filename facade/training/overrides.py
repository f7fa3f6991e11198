"""The command line's overrides, before Hydra parses them and when it cannot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import OmegaConfBaseException

from facade.errors import FacadeError

SWEPT_PATH_KEYS = ("data.root", "resume", "init_from")
PATH_KEYS = (*SWEPT_PATH_KEYS, "hydra.run.dir", "hydra.sweep.dir")


def literal_path(value: str) -> str:
    """A path as typed, less the quotes that those who know Hydra put around it."""
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    return str(Path(value).expanduser())


def for_hydra(arguments: list[str]) -> list[str]:
    sweeping = bool({"-m", "--multirun"} & set(arguments))
    settings = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    resume = settings.get("resume", "null")
    if resume not in ("", "null") and not sweeping:
        if not Path(literal_path(resume)).is_dir():
            raise FacadeError(f"resume={resume} is not a folder")
        if "hydra.run.dir" not in settings:
            arguments = [*arguments, f"hydra.run.dir={resume}"]
    # A `+` is right whether or not the config lists the key.
    added = (re.sub(r"^\+(?=(trainer|logger)\.)", "++", argument) for argument in arguments)
    return [_with_literal_path(argument, sweeping) for argument in added]


def _with_literal_path(argument: str, sweeping: bool) -> str:
    """Quote a path, in which Hydra would trip on accents and brackets, and sweep over commas."""
    key, _, value = argument.partition("=")
    if key not in PATH_KEYS or value in ("", "null"):
        return argument
    is_list = sweeping and key in SWEPT_PATH_KEYS and not Path(literal_path(value)).exists()
    paths = map(literal_path, value.split(",") if is_list else [value])
    return f"{key}={','.join(QuotedString(path, Quote.single).with_quotes() for path in paths)}"


@contextmanager
def config_errors_explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, MissingConfigException) as error:
        raise _explained(error) from error


def _explained(error: Exception) -> FacadeError:
    """Hydra's and OmegaConf's messages in one line, without their advice to add unknown keys."""
    text = str(error).strip()
    if isinstance(error, MissingConfigException) and error.missing_cfg_file:
        group, _, choice = error.missing_cfg_file.partition("/")
        if group == "recipe" and "/" in choice:
            return FacadeError("model={} has no size={}".format(*choice.split("/", 1)))
        choices = ", ".join(option for option in error.options or () if option != "base")
        return FacadeError(f"{group}={choice} is not one of {choices}")
    if key := re.match(r"Could not override '(.+?)'", text):
        return FacadeError(
            f"{key[1]} is not a setting, or not one of this model; --help lists them"
        )
    return FacadeError(text.splitlines()[0] if text else f"cannot read the overrides: {error!r}")
