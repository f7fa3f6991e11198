"""A wall's storeys, and whether it is the main one, from the attributes that tools give a shape."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from facade.data.formats.shapes import Shape

STOREYS, MAIN = ("storeys", "stories", "floors"), "main"
MAX_STOREYS = 200


def with_wall_facts(shape: Shape, attributes: Mapping[str, Any]) -> Shape:
    if shape.label != "facade":
        return shape
    given = {key.lower(): value for key, value in attributes.items() if value not in (None, "")}
    storeys = next((float(given[key]) for key in STOREYS if key in given), None)
    if storeys is not None and not 0 <= storeys <= MAX_STOREYS:
        raise ValueError(f"a wall has {storeys:g} storeys, and must have 0 to {MAX_STOREYS}")
    is_main = str(given.get(MAIN)).lower() in ("true", "yes", "1")
    return replace(shape, storeys=None if storeys is None else round(storeys), is_main=is_main)


def typed_storeys(text: str) -> dict[str, str]:
    """From words such as "storeys: 4" or "4 storeys"."""
    word = "|".join(STOREYS)
    found = re.search(rf"(?i)(?:{word})[ :=_-]*(\d+)|(\d+)[ _-]*(?:{word})", text)
    return {"storeys": found[1] or found[2]} if found else {}
