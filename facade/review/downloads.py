"""Files to download. Each is made when it is asked for, so it holds every correction."""

import shutil
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from facade.errors import FacadeError
from facade.results.catalogue import Catalogue
from facade.results.corrected import up_to_date
from facade.results.formats import Format
from facade.results.outputs import TABLES, photo_files, write_tables
from facade.results.record import Record
from facade.results.store import Store
from facade.review.desk import Desk
from facade.survey.publishing import pixels_of

LABELS = "labels.zip"
OFFERED = {
    "walls.csv": "a row for each wall",
    "summary.csv": "for each photo",
    "openings.csv": "for each opening",
    "sides.csv": "for each side",
    "buildings.csv": "for each building",
    "walls.geojson": "for a map",
    "predictions.json": "COCO",
    "idf.zip": "EnergyPlus",
    "hbjson.zip": "Ladybug Tools",
    "cityjson.zip": "CityJSON",
    LABELS: "checked photos, to train on",
}


def written(desk: Desk, name: str, folder: Path) -> Path:
    if name == LABELS:
        _write_labels(desk, folder)
        return _zipped(folder / Format.LABELME, "no photo has been checked yet")
    records = Catalogue(_records(desk, sorted(desk.cards)), partial(_records, desk))
    if name in TABLES:
        _, write = TABLES[name]
        write(folder / name, records=records)
        return folder / name
    model = Format(name.removesuffix(".zip"))
    write_tables(Store(folder), records, {model})
    return _zipped(folder / model, "no building has a size yet; give a wall a width")


def _records(desk: Desk, names: Iterable[str]) -> Iterator[Record]:
    corrections = desk.store.corrections
    for record in desk.store.records(names):
        is_current = record.revision == corrections.revision(record.photo.name)
        yield record if is_current else up_to_date(record, corrections)


def _write_labels(desk: Desk, folder: Path) -> None:
    checked = [name for name, card in desk.cards.items() if card["isChecked"]]
    for record in _records(desk, checked):
        pixels = cache(partial(pixels_of, record, desk.photos.path(record)))
        for name, write in photo_files(record, pixels, {Format.LABELME}).items():
            if name.startswith(Format.LABELME):
                write(folder / name)


def _zipped(folder: Path, why_not: str) -> Path:
    if not folder.exists():
        raise FacadeError(why_not)
    return Path(shutil.make_archive(str(folder), "zip", folder))
