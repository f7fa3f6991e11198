"""`facade predict`: many photos into a folder of results."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

import torch
from rich.progress import track

from facade.errors import FacadeError, report
from facade.files import plain_name
from facade.images import open_image
from facade.measure.buildings import Known, read_facades
from facade.measure.survey import check_metres
from facade.results.folder import CONTENTS, TABLES, Json, ResultFolder, digest
from facade.survey.photos import PhotoFile, find_photos
from facade.survey.predictor import Predictor
from facade.survey.writers import Writers

log = logging.getLogger(__name__)

AT_ONCE = 2  # photos, so that one's decoding and drawing overlap the other's network
LARGE = 8_000_000  # pixels; larger photos take turns, to bound the memory


@dataclass(frozen=True)
class Request:
    inputs: Sequence[Path]
    out: Path
    formats: frozenset[str] = frozenset()
    rectify: bool = False
    width_m: float | None = None
    height_m: float | None = None
    facades: Path | None = None


def predict_folder(predictor: Predictor, request: Request) -> int:
    """Returns how many photos failed. Each has been named, and the others are done."""
    folder = ResultFolder(request.out)
    photos = find_photos(request.inputs, folder.holds)
    batch = _Batch(predictor, request, folder, _what_is_known(request, photos))
    batch.claim_folder(photos)

    threads, workers = torch.get_num_threads(), min(AT_ONCE, len(photos))
    pool = ThreadPoolExecutor(
        workers, initializer=partial(torch.set_num_threads, max(threads // workers, 1))
    )
    failed = 0
    try:
        for problem in track(
            pool.map(batch.process, photos), "Predicting", len(photos), transient=True
        ):
            if problem:
                report(problem)
                failed += 1
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
        total = batch.writers.write_tables(folder, batch.known if request.facades else None)
    log.info("Results for %d %s in %s", total, "photo" if total == 1 else "photos", request.out)
    return failed


def _what_is_known(request: Request, photos: list[PhotoFile]) -> dict[str, Known]:
    known = (
        read_facades(request.facades, [photo.name for photo in photos]) if request.facades else {}
    )
    if request.width_m is not None or request.height_m is not None:
        if len(photos) > 1 or request.facades:
            raise FacadeError(
                "--width-m and --height-m are for one photo; for several, use --facades alone"
            )
        check_metres("--width-m", request.width_m)
        check_metres("--height-m", request.height_m)
        known = {photos[0].name: Known(request.width_m, request.height_m)}
    if "cityjson" in request.formats and not any(k.width or k.height for k in known.values()):
        raise FacadeError("--format cityjson needs metres: give --width-m, or sizes in --facades")
    return known


class _Batch:
    def __init__(
        self, predictor: Predictor, request: Request, folder: ResultFolder, known: dict[str, Known]
    ) -> None:
        self.predictor, self.request, self.folder, self.known = predictor, request, folder, known
        network = predictor.model.network
        formats = request.formats | (set() if network.classes else {"classmap"})
        self.writers = Writers(
            formats, request.rectify, predictor.model.object_classes, network.regions
        )
        self.turn = threading.Lock()

    def _identity(self, photo: PhotoFile) -> Json:
        known = asdict(self.known.get(photo.name, Known()))
        return {
            "image": photo.name,
            "stem": photo.stem,
            "sha256": digest(photo.path),
            "known": known,
        }

    def claim_folder(self, photos: list[PhotoFile]) -> None:
        """Go on from earlier results where they agree with this run, or else set them aside."""
        predictor, folder = self.predictor, self.folder
        settings = {
            "weights": [digest(predictor.path), digest(predictor.path.with_suffix(".bin"))],
            "min_score": predictor.min_score,
            "tile": predictor.tile,
            "rectify": self.request.rectify,
            "formats": sorted(self.writers.formats - {"openings"}),  # the records hold those anyway
        }
        if folder.was_made_with(settings):
            outdated = [
                file
                for record in self._outdated_records(photos)
                for file in (*record["files"], folder.record_file(record["image"]), *TABLES)
            ]
            replaced = [*outdated, *folder.edited_tables()]
        else:
            replaced = list(CONTENTS)
            for photo in photos:
                if any(photo.path.resolve().is_relative_to(folder.path / n) for n in CONTENTS):
                    raise FacadeError(f"{photo.path} lies where results go; choose another --out")
        if earlier := folder.set_aside(replaced):
            log.warning("Earlier results that this run replaces were moved to %s", earlier)
        folder.begin(settings)

    def _outdated_records(self, photos: list[PhotoFile]) -> Iterator[Json]:
        """Those whose photo has changed, has a new name, or has other sizes given."""
        by_name, by_path = {p.name: p for p in photos}, {p.path.resolve(): p for p in photos}
        by_stem = {plain_name(photo.stem): photo for photo in photos}
        by_content = cache(lambda: {digest(photo.path): photo for photo in photos})
        for record in self.folder.records(self.folder.names()):
            source = (self.folder.path / record["source"]).resolve()
            photo = by_name.get(record["image"]) or by_stem.get(plain_name(record["stem"]))
            photo = photo or (
                by_path.get(source) if source.exists() else by_content().get(record["sha256"])
            )
            if photo and not self._identity(photo).items() <= record.items():
                yield record

    def process(self, photo: PhotoFile) -> FacadeError | None:
        record, out = self.folder.record(photo.name), self.folder.path
        if not (record and all((out / file).exists() for file in record["files"])):
            try:
                with open_image(photo.path) as image:
                    is_large = image.width * image.height > LARGE
                with self.turn if is_large else nullcontext():
                    record = self._predict(photo, keep=record["files"] if record else [])
            except FacadeError as error:
                return error
        measures = record["measures"]
        if self.request.rectify and f"frontal/{photo.stem}.jpg" not in record["files"]:
            log.warning("%s: too few window edges to rectify; left as it is", photo.name)
        if (record["known"]["width"] or record["known"]["height"]) and not measures["width_m"]:
            return FacadeError(f"{photo.name} has no sizes in metres: {measures['note']}")
        return None

    def _predict(self, photo: PhotoFile, keep: list[str]) -> Json:
        """Files in `keep` that are still there are not written again: they may be corrected."""
        known = self.known.get(photo.name, Known())
        result = self.predictor(photo.path, known.width, known.height)
        writers = self.writers.files(photo, result, known)
        for file, write in writers.items():
            if not (file in keep and (self.folder.path / file).exists()):
                write(self.folder.path / file)
        record = self._identity(photo) | result.size._asdict()
        record |= {
            "source": os.path.relpath(photo.path.resolve(), self.folder.path),
            "files": list(writers),
            "measures": asdict(result.measures),
            "openings": [vars(opening) for opening in result.openings],
            "objects": result.instances.annotations(result.size),
        }
        self.folder.add(record)
        return record
