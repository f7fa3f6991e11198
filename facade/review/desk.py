"""A folder of results under review: opening a photo, and saving what is done to it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from facade.errors import FacadeError
from facade.measure.edges import straight_edges
from facade.progress import track
from facade.results.corrected import corrected, uncorrected
from facade.results.corrections import Correction
from facade.results.drawing import Drawing
from facade.results.record import Record
from facade.results.store import Store
from facade.review import panorama, views
from facade.review.photos import Photos
from facade.review.publisher import Publisher
from facade.review.views import Json
from facade.structures import Size, box_scaling

EDGES_SIDE = 1024


class UnknownPhoto(FacadeError):
    pass


class Conflict(FacadeError):
    pass


class OtherFolder(FacadeError):
    pass


@dataclass(frozen=True)
class Edit:
    folder: str  # a page may outlive its server, and the next may serve another folder
    revision: str  # that it was made on
    drawing: Drawing
    is_original: bool = False  # the drawing is the model's, so the correction goes


class Desk:
    def __init__(self, store: Store, photos: Photos) -> None:
        self.store, self.photos = store, photos
        settings, count = store.settings(), len(store)
        assert settings
        self.publisher = Publisher(store.path, settings.outputs, photos.path, count)
        self.cards: dict[str, Json] = {}
        self.outlined: dict[str, Record] = {}  # without their objects, which would fill the memory
        self._original = lru_cache(8)(self._read_original)
        for record in track(store.records(), "Reading results", count):
            correction, revision = store.corrections.read(record.photo.name)
            if revision != record.revision:
                record = _applied(correction, uncorrected(record))
                self.publisher.note_edit()
            self._list(record, correction)

    def record(self, name: str) -> Record:
        if name not in self.outlined:
            raise UnknownPhoto(f"these results have no photo called {name}")
        return self.outlined[name]

    def open(self, name: str, as_found: bool = False) -> Json:
        original = self._original(name)
        correction, revision = self.store.corrections.read(name)
        correction = None if as_found else correction
        with self.publisher.answering:
            record = _applied(correction, original)
            drawing = correction.fitted(original).drawing if correction else Drawing.of(original)
        view = panorama.first_view(record)
        opened = views.opened(record, panorama.seen_in(view, drawing), view)
        return opened | {"revision": revision, "problem": self.photos.problem(record)}

    def look(self, name: str, look: panorama.Look) -> Json:
        """The page's drawing in another view of a panorama. Nothing is stored."""
        original, view = self._original(name), look.wanted()
        drawing = panorama.seen_in(view, look.drawing)
        before, _ = self.store.corrections.read(name)
        record = corrected(original, self._correction(original, before, drawing))
        return views.opened(record, drawing, view)

    def save(self, name: str, edit: Edit) -> Json:
        """It is measured first, so that nothing is stored which cannot be."""
        if edit.folder != str(self.store.path):
            raise OtherFolder(f"this server now shows {self.store.path}")
        original, corrections = self._original(name), self.store.corrections
        with self.publisher.answering:
            before, revision = corrections.read(name)
            drawing = None if edit.is_original else edit.drawing
            is_repeated = drawing == (before.drawing if before else None)  # its answer was lost
            if edit.revision != revision and not is_repeated:
                raise Conflict(f"{name} has been changed in another tab")
            correction = self._correction(original, before, drawing) if drawing else None
            record = _applied(correction, original)
            if correction:
                corrections.save(correction)
            else:
                corrections.remove(name)
            self._list(record, correction)
            self.publisher.note_edit()
            measured = views.measured(record, edit.drawing)
            return measured | {"revision": corrections.revision(name), "card": self.cards[name]}

    def _correction(self, original: Record, old: Correction | None, drawing: Drawing) -> Correction:
        if old:
            return replace(old.fitted(original), drawing=drawing)
        if not original.findings.edges and not self.photos.problem(original):
            original = self._with_edges(original)
        return Correction.of(original, drawing)

    def _with_edges(self, record: Record) -> Record:
        """Version 1 stored none, and perspective is found from them."""
        pixels = self.photos.pixels(record, EDGES_SIDE)
        to_photo = box_scaling(Size(*pixels.shape[:2]), record.findings.camera.size)
        edges = np.round(straight_edges(pixels) * to_photo, 2).tolist()
        return replace(record, findings=replace(record.findings, edges=edges))

    def _read_original(self, name: str) -> Record:
        (record,) = self.store.records([self.record(name).photo.name])
        return uncorrected(record)

    def _list(self, record: Record, correction: Correction | None) -> None:
        name = record.photo.name
        self.outlined[name] = _without_objects(record)
        self.cards[name] = views.card(record, correction, self.photos.is_there(record))


def _applied(correction: Correction | None, original: Record) -> Record:
    return corrected(original, correction) if correction else original


def _without_objects(record: Record) -> Record:
    return replace(
        record,
        findings=replace(record.findings, objects=[], edges=[], hidden=None, class_map=None),
        measurement=replace(record.measurement, openings=[]),
        original=_without_objects(record.original) if record.original else None,
    )
