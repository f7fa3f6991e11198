"""The folder `.records`, which makes a folder a folder of results."""

import hashlib
import json
from pathlib import Path
from typing import Any

from facade.files import write_text

RECORDS = ".records"
SETTINGS = "settings"


def file_name(key: str) -> str:
    """A short and safe name for the file that is about `key`."""
    return hashlib.sha256(key.encode()).hexdigest()[:32] + ".json"


def digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def read_json(path: Path) -> dict[str, Any]:
    """Empty for a file that is missing, or that a power cut left empty."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, NotADirectoryError, ValueError:
        return {}


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content))
