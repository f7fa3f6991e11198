"""A researcher's own classes, which a config names by `_target_`."""

import sys
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from facade.errors import FacadeError


def importable(*folders: str | Path) -> None:
    """Let modules be found in these folders and the current one, after those installed."""
    paths = (str(Path(folder).resolve()) for folder in (*folders, "."))
    sys.path += [path for path in paths if path not in sys.path]


def targets(settings: Any) -> set[str]:
    if isinstance(settings, dict):
        named = {str(settings["_target_"])} if "_target_" in settings else set()
        return named | targets(list(settings.values()))
    return set().union(*map(targets, settings)) if isinstance(settings, list) else set()


def built(key: str, settings: dict[str, Any], kind: type[Any], **given: Any) -> Any:
    """The object that the settings under `key` describe. `given` are further arguments."""
    if "_target_" not in settings:
        raise FacadeError(f"{key} needs a _target_, which names a class")
    # Whole packages, since a class may be named by an alias.
    allowed = [f"{target.partition('.')[0]}.*" for target in targets(settings)]
    try:
        create = instantiate(
            settings, _execution_whitelist_=allowed, _convert_="all", _partial_=True
        )
        made = create(**given)
    except (InstantiationException, TypeError, ValueError) as error:
        raise FacadeError(f"{key}: {settings['_target_']}: {error.__cause__ or error}") from error
    if not isinstance(made, kind):
        raise FacadeError(f"{key}: {settings['_target_']} is not a {kind.__name__}")
    return made
