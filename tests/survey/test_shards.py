"""Shards write into one folder at once, and end as a single run does."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from drawn_walls import Shot, windows
from helpers import facade, refusal
from hypothesis import given
from hypothesis import strategies as st

from facade.cli.predict import predict
from facade.files import find_files
from facade.results.sharing import Shard, hold_shard
from facade.results.store import Store
from facade.structures import Size
from facade.survey.photos import find_photos
from facade.survey.request import Request

COMMAND = ["predict", "photos", "--out=out", "--format=openings"]


@pytest.fixture
def photos(looks):
    for number in range(6):
        Shot(openings=windows(1 + number % 2, 2), size=Size(90, 120)).save(f"photos/{number}.jpg")
    return looks


def files(folder):
    shown = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    hidden = (".", "earlier-")
    return {
        path: (folder / path).read_bytes() for path in shown if not str(path).startswith(hidden)
    }


def at_once(**options):
    def shard(number):
        predict(
            [Path("photos")], Request(Path("out"), ["openings"], **options), shard=f"{number}/3"
        )

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(shard, (1, 2, 3)))


@given(st.text(), st.integers(1, 40))
def test_each_photo_has_one_shard(name, count):
    assert sum(Shard(number, count).takes(name) for number in range(1, count + 1)) == 1


def test_shards_at_once_leave_nothing_to_do_but_the_tables(photos):
    for metres in (4, 3):
        at_once(storey_height_m=metres)
        assert not Path("out/walls.csv").exists()
        assert facade(*COMMAND, f"--storey-height-m={metres}") == 0
        assert len(photos) == 6
    facade(*COMMAND, "--storey-height-m=3", "--out=single")
    assert files(Path("out")) == files(Path("single"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (COMMAND, "--shard 1/3; wait"),
        ([*COMMAND, "--shard=1/3"], "--shard 1/3; wait"),
        ([*COMMAND, "--shard=2/4"], "--shard 1/3; wait"),
        ([*COMMAND, "--shard=2/3", "--min-score=0.9"], "other weights or options"),
        (["review", "out", "--no-browser"], "--shard 1/3; wait"),
    ],
)
def test_a_running_shard_admits_only_its_siblings(arguments, cause, photos, capsys):
    facade(*COMMAND)
    before = files(Path("out"))
    with hold_shard(Path("out"), Shard(1, 3)):
        assert cause in refusal(capsys, *arguments)
        assert facade(*COMMAND, "--shard=2/3") == 0
    assert files(Path("out")) == before


def test_a_shard_leaves_a_folder_that_another_may_be_writing_into(photos):
    facade(*COMMAND)
    store = Store(Path("out"), is_shared=True)
    store.set_aside(store.ledger.names())
    assert list(Path("out/overlays").iterdir()) == []


def test_a_picture_that_a_shard_sets_aside_meanwhile_is_no_photo(photos, monkeypatch):
    facade(*COMMAND)

    def listed_too_soon(*arguments):
        found = find_files(*arguments)
        Store(Path("out")).set_aside(["overlays/0.jpg"])
        return found

    monkeypatch.setattr("facade.survey.photos.find_files", listed_too_soon)
    assert len(find_photos([Path()])) == 6


@pytest.mark.parametrize("text", ["0/4", "5/4", "2", "a/b", "1/0", "-1/2", ""])
def test_a_shard_that_is_none_is_refused(text, photos, capsys):
    assert "K from 1 to N" in refusal(capsys, *COMMAND, f"--shard={text}")
    assert not Path("out").exists()
