"""A damaged file is read, or refused with a FacadeError. FUZZ_ROUNDS=300 looks harder."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import tifffile
from label_files import PHOTO, write
from label_folders import FOLDERS
from PIL import Image

from facade.data.catalog import read_any
from facade.errors import FacadeError
from facade.images import read_photo, upright_size
from facade.survey.sheet import read_sheet

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 6))
TOKEN = re.compile(rb'"[^"]*"|\[[^][]*\]|\{[^{}]*\}|[\w.]+')
ODD = rb"""null true 0 -1 0.5 1e-9 99999 1e30 1e999 NaN -Infinity 99999999999999999999999
    [] [[]] [null] [1] [-1,2] {} "" "x" "-1" "\u0000" "\ud800" "." "/" , ; : " """.split()

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning:PIL")


def damaged(path, rounds=ROUNDS):
    """Writes one variation of the file after another, and at last restores it."""
    whole, chance = path.read_bytes(), random.Random(0)
    tokens = list(TOKEN.finditer(whole)) if whole.isascii() else []
    for _ in range(rounds):
        if tokens and chance.random() < 0.8:
            (start, end), new = chance.choice(tokens).span(), chance.choice(ODD)
        else:
            start, new = chance.randrange(min(len(whole), 400)), chance.randbytes(1)
            end = chance.choice([start + 1] * 4 + [len(whole)])
        path.write_bytes(whole[:start] + new + whole[end:])
        yield
    path.write_bytes(whole)


@pytest.mark.parametrize("name", FOLDERS)
def test_labels(name):
    root = write(FOLDERS[name])
    for file in FOLDERS[name]:
        for _ in damaged(root / file):
            with suppress(FacadeError):
                for record in read_any(root):
                    assert record.load().size == record.size


def test_a_sheet():
    path = Path("f.csv")
    path.write_text("image,width_ft,height,building,azimuth,id\na,40,9 m,A,NNE,1\nb,12' 6,9,a,90,2")
    for _ in damaged(path, 30 * ROUNDS):
        with suppress(FacadeError):
            assert all(0 <= (row.azimuth or 0) < 360 for row in read_sheet(path, "ab").values())


@pytest.mark.parametrize("kind", ["plain.jpg", "progressive.jpg", "a.png", "a.tif", "deep.tif"])
def test_photos(kind):
    path = Path(kind)
    if kind == "deep.tif":
        tifffile.imwrite(path, PHOTO.astype(np.uint16), compression="lzw", tile=(16, 16))
    else:
        Image.fromarray(PHOTO).save(path, progressive=kind == "progressive.jpg")
    for _ in damaged(path, 5 * ROUNDS):
        with suppress(FacadeError):
            assert read_photo(path).shape == (*upright_size(path), 3)
