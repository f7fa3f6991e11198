"""A file for each building, in each format that is asked for."""

import itertools
import re
from collections.abc import Collection
from functools import partial

from facade.files import plain_name
from facade.measure.buildings.model import model_of
from facade.results.buildings import Buildings, Key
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


def write_models(store: Store, buildings: Buildings, outputs: Collection[str]) -> None:
    """The files of buildings that are no more, or that have lost their size, are set aside."""
    writers = dict(writer for output, writer in WRITERS.items() if output in outputs)
    folders = tuple(pattern.partition("{")[0] for pattern in writers)
    current = set(model_files(buildings))
    store.set_aside(n for n in store.ledger.names() if n.startswith(folders) and n not in current)
    for building, stem in zip(buildings, _stems(buildings), strict=True):
        model = model_of(building)
        for pattern, write in writers.items():
            if model:
                store.write(pattern.format(stem), partial(write, model=model))
            else:
                store.set_aside([pattern.format(stem)])


def model_files(buildings: Buildings) -> list[str]:
    """In every format."""
    return [pattern.format(stem) for stem in _stems(buildings) for pattern, _ in WRITERS.values()]


def _stems(buildings: Buildings) -> list[str]:
    """Photos choose first, and then the buildings whose names need no change."""
    names = buildings.names()
    stems: dict[Key, str] = {}
    taken: set[str] = set()
    for key in sorted(names, key=lambda key: (not key.stem, _fitting(names[key]) != names[key])):
        stem = key.stem or _fitting(names[key])
        numbered = itertools.chain([stem], (f"{stem}_{n}" for n in itertools.count(2)))
        stems[key] = next(each for each in numbered if plain_name(each) not in taken)
        taken.add(plain_name(stems[key]))
    return [stems[key] for key in names]


def _fitting(name: str) -> str:
    short = name.encode()[:MAX_STEM].decode(errors="ignore")
    return WINDOWS_DEVICE.sub(r"\1_", UNFIT.sub("_", short))
