"""A file for each building, in each format that is asked for."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from facade.files import plain_name
from facade.measure.buildings.building import Building
from facade.measure.buildings.model import model_of
from facade.results.exports.cityjson import write_cityjson
from facade.results.exports.hbjson import write_hbjson
from facade.results.exports.idf import write_idf
from facade.results.formats import Format
from facade.results.store import Store

WRITERS = {
    Format.CITYJSON: ("cityjson/{}.city.json", write_cityjson),
    Format.HBJSON: ("hbjson/{}.hbjson", write_hbjson),
    Format.IDF: ("idf/{}.idf", write_idf),
}
UNFIT = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. ]|[. ]$')  # for a name on any system
WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
MAX_STEM = 200  # bytes


def write_models(store: Store, buildings: Sequence[Building], outputs: Collection[str]) -> None:
    """The files of buildings that are no more are set aside."""
    writers = [writer for output, writer in WRITERS.items() if output in outputs]
    files: dict[str, Callable[[Path], None]] = {}
    for building, stem in _stems(buildings):
        if model := model_of(building):
            files |= {name.format(stem): partial(write, model=model) for name, write in writers}
    folders = tuple(name.partition("{")[0] for name, _ in writers)
    store.set_aside(n for n in store.ledger.names() if n.startswith(folders) and n not in files)
    for name, writer in files.items():
        store.write(name, writer)


def model_files(buildings: Sequence[Building]) -> list[str]:
    """In every format."""
    return [name.format(stem) for _, stem in _stems(buildings) for name, _ in WRITERS.values()]


def _stems(buildings: Sequence[Building]) -> Iterator[tuple[Building, str]]:
    """Photos choose first, and then the buildings whose names need no change."""
    taken = set()
    for building in sorted(buildings, key=lambda b: (not b.stem, _fitting(b.name) != b.name)):
        stem = building.stem or _fitting(building.name)
        numbered = itertools.chain([stem], (f"{stem}_{n}" for n in itertools.count(2)))
        stem = next(each for each in numbered if plain_name(each) not in taken)
        taken.add(plain_name(stem))
        yield building, stem


def _fitting(name: str) -> str:
    short = name.encode()[:MAX_STEM].decode(errors="ignore")
    return WINDOWS_DEVICE.sub(r"\1_", UNFIT.sub("_", short))
