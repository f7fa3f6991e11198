"""The folder `.records`, which makes a folder a folder of results."""

import hashlib

RECORDS = ".records"
SETTINGS = "settings"


def file_name(key: str) -> str:
    """A short and safe name for the file that is about `key`."""
    return hashlib.sha256(key.encode()).hexdigest()[:32] + ".json"
