"""The command line's overrides, before Hydra parses them."""

from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString

PATH_KEYS = ("data.root", "resume", "init_from", "hydra.run.dir", "hydra.sweep.dir")


def literal_path(value: str) -> str:
    """A path as typed, less the quotes that those who know Hydra put around it."""
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    return str(Path(value).expanduser())


def with_literal_paths(arguments: list[str]) -> list[str]:
    """Quote paths, in which Hydra would trip on accents and brackets, and sweep over commas."""
    sweeping = {"-m", "--multirun"} & set(arguments)
    quoted = []
    for argument in arguments:
        key, _, value = argument.partition("=")
        if key not in PATH_KEYS or value in ("", "null"):
            quoted.append(argument)
            continue
        is_list = sweeping and key in PATH_KEYS[:3] and not Path(literal_path(value)).exists()
        paths = map(literal_path, value.split(",") if is_list else [value])
        text = ",".join(QuotedString(path, Quote.single).with_quotes() for path in paths)
        quoted.append(f"{key}={text}")
        if key == "resume":
            quoted.append("hydra.run.dir=.")  # so that Hydra makes no folder of its own
    return quoted
