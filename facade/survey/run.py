"""A command from start to finish: taking the folder, recording the photos, and then the tables."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack

from facade.locking import locked
from facade.results.sharing import Shard, held_whole, hold_shard
from facade.results.store import Settings, Store
from facade.survey import earlier, remarks
from facade.survey.facts import Facts
from facade.survey.photos import PhotoFile
from facade.survey.publishing import publish
from facade.survey.recording import Recording, Surveyor
from facade.survey.request import Request

log = logging.getLogger(__name__)

STOPPED = "Stopped; run the same command again to go on"
QUICK_RECORDS = 100  # Ctrl-C waits for the tables of no more


def survey(surveyor: Surveyor, request: Request, facts: Facts) -> int:
    """Returns how many photos failed. Each has been named, and the others are done."""
    store, photos = Store(request.out), surveyor.photos
    wanted = _checked_settings(store, surveyor, request, photos)
    with held_whole(store.path, surveyor.command):
        outputs = earlier.take_over(store, wanted, photos).outputs
        run = Recording(surveyor, request, facts, store, outputs)
        try:
            run.record(photos)
        except KeyboardInterrupt:
            if len(store) <= QUICK_RECORDS:
                publish(store, outputs)
            log.warning(STOPPED)
            raise
        records = publish(store, outputs)
        remarks.on_buildings(records.buildings, outputs)
        log.info("%s", remarks.closing_line(records.entries, request.out))
    return len(photos) - run.finished


def survey_shard(surveyor: Surveyor, request: Request, facts: Facts, shard: Shard) -> int:
    """The same for a share of the photos, beside other shards, and without the tables."""
    store = Store(request.out, is_shared=True)
    photos = [photo for photo in surveyor.photos if shard.takes(photo.name)]
    with ExitStack() as held:
        with store.turn(), locked(store.path, surveyor.command):
            wanted = _checked_settings(store, surveyor, request, photos)
            earlier.check_shards_agree(store, wanted)
            held.enter_context(hold_shard(store.path, shard))
            outputs = earlier.adopt(store, wanted).outputs
        # No other shard waits for this, which reads the whole of each recorded photo.
        own_records = store.records(photo.name for photo in photos)
        earlier.update_records(store, own_records, surveyor.photos)
        run = Recording(surveyor, request, facts, store, outputs)
        try:
            run.record(photos)
        except KeyboardInterrupt:
            log.warning(STOPPED)
            raise
    log.info("%s", remarks.on_shard(shard, run.finished, request.out))
    return len(photos) - run.finished


def _checked_settings(
    store: Store, surveyor: Surveyor, request: Request, photos: Sequence[PhotoFile]
) -> Settings:
    wanted = Settings(surveyor.method, request.outputs | surveyor.outputs)
    stated = filter(None, [request.facades, request.footprints])
    earlier.check_inputs(store, [*stated, *surveyor.label_inputs, *(each.path for each in photos)])
    earlier.check_room(store, wanted, photos)
    return wanted
