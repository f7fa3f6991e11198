"""A command that is killed, or whose disk is full, leaves nothing wrong behind."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import pytest
from drawn_walls import Shot, windows
from helpers import facade, refusal
from PIL import Image

from facade.structures import Size

COMMAND = ["predict", "photos", "--out=out", "--format=labelme"]


class Killed(BaseException):
    pass


def results():
    files = filter(Path.is_file, Path("out").rglob("*"))
    shown = (path for path in files if not path.parts[1].startswith((".", "earlier-")))
    return {path: path.read_bytes() for path in shown}


@pytest.fixture
def photos(looks, monkeypatch):
    monkeypatch.setattr("facade.results.pictures.report_picture", small_overlay)
    for rows in (1, 2):
        Shot(openings=windows(rows, 2), size=Size(90, 120)).save(f"photos/{rows}.jpg")


def small_overlay(photo, objects, walls, *_):
    return Image.new("L", (8, 8), sum(map(ord, walls[0].figures)) % 256)


@pytest.mark.parametrize("second", ["--storey-height-m=4", "--min-score=0.7"])
def test_a_kill_at_any_step_ends_as_an_unbroken_run_does(second, photos, monkeypatch):
    facade(*COMMAND, "--storey-height-m=3")
    shutil.copytree("out", "start")
    facade(*COMMAND, second)
    unbroken = results()

    for fatal in itertools.count(0, 3):
        shutil.rmtree("out")
        shutil.copytree("start", "out")
        steps = itertools.count()

        def dying(move, fatal=fatal, steps=steps):
            def step(*paths):
                if next(steps) >= fatal:
                    raise Killed
                move(*paths)

            return step

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", dying(os.replace))
            patch.setattr(os, "rename", dying(os.rename))
            try:
                facade(*COMMAND, second)
                break
            except Killed:
                pass
        assert facade(*COMMAND, second) == 0 and results() == unbroken
    assert fatal > 30


def test_a_full_disk_gets_one_line_and_leaves_no_half_picture(photos, monkeypatch, capsys):
    write = Path.write_bytes

    def full(path, content):
        write(path, content[:100] if path.suffix == ".jpg" else content)
        if path.suffix == ".jpg":
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "overlays/1.jpg" in refusal(capsys, *COMMAND)
    assert not results()
    assert facade(*COMMAND) == 0 and Path("out/overlays/1.jpg").stat().st_size > 100
