"""Fetching the data sets that have a public address."""

import logging
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import pooch

from facade.data.catalog import data_folder, how_to_get, source_named
from facade.errors import FacadeError
from facade.files import replacing

log = logging.getLogger(__name__)


def download(name: str) -> None:
    """A set appears whole or not at all. Its archives stay beside it, in `archives/`."""
    source, root = source_named(name), data_folder()
    folder = root / name
    if not source.read(folder):
        if not source.archives:
            raise FacadeError(f"{name} has no public address: {how_to_get(name, folder)}")
        archives = [
            _fetch(url, sha, root / "archives" / name) for url, sha in source.archives.items()
        ]
        with replacing(folder / "download") as staging:
            for archive in archives:
                _unpack(archive, staging / archive.stem)
    log.info("%s: %d labelled photos in %s", name, len(source.read(folder)), folder)


def _unpack(archive: Path, folder: Path) -> None:
    try:
        shutil.unpack_archive(archive, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise FacadeError(f"{archive} is damaged; delete it and run this again") from error


def _fetch(url: str, sha256: str | None, folder: Path) -> Path:
    path = folder / PurePosixPath(url).name
    pooch.get_logger().setLevel(logging.WARNING)
    log.info("Fetching %s", url)
    by_hand = f"download {path.name} yourself, put it in {folder} and run this again"
    try:
        pooch.retrieve(url, sha256, path.name, folder)
    except OSError as error:
        raise FacadeError(f"could not fetch {url} ({type(error).__name__}); {by_hand}") from error
    except ValueError as error:
        raise FacadeError(f"{url} does not have the expected checksum; {by_hand}") from error
    if not zipfile.is_zipfile(path):
        path.unlink()
        raise FacadeError(f"{url} is not a zip archive; {by_hand}")
    return path
