"""An edit saves one file. The folder's tables and pictures follow when the user pauses."""

import threading
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from facade.errors import FacadeError
from facade.results.record import Record
from facade.results.store import Store
from facade.survey.publishing import Locate, publish

PAUSE_SECONDS = 1.0
SECONDS_A_PHOTO = 0.01  # more, so that long tables are seldom written


class _YieldingStore(Store):
    """Between records it waits for `answering`, as two busy threads slow each other manifold."""

    def __init__(self, path: Path, answering: threading.Lock) -> None:
        super().__init__(path)
        self.answering = answering

    def records(self, names: Iterable[str] | None = None) -> Iterator[Record]:
        for record in super().records(names):
            yield record
            with self.answering:
                pass


class Publisher:
    def __init__(self, folder: Path, outputs: Collection[str], locate: Locate, photos: int) -> None:
        self.folder, self.outputs, self.locate = folder, outputs, locate
        self.pause = PAUSE_SECONDS + SECONDS_A_PHOTO * photos
        self.problem = ""
        self.answering = threading.Lock()  # held while the page waits for figures
        self._edits = self._published = 0
        self._timer: threading.Timer | None = None
        self._writing = threading.Lock()

    @property
    def is_behind(self) -> bool:
        return self._published < self._edits

    def note_edit(self) -> None:
        self._edits += 1
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(self.pause, self._publish_unasked)
        self._timer.daemon = True
        self._timer.start()

    def publish(self) -> None:
        with self._writing:
            edits = self._edits
            if self.is_behind:
                publish(_YieldingStore(self.folder, self.answering), self.outputs, self.locate)
            self._published, self.problem = edits, ""

    def _publish_unasked(self) -> None:
        try:
            self.publish()
        except (FacadeError, OSError) as error:
            self.problem = str(error)
