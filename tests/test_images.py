import numpy as np
import pytest
from helpers import save_image
from PIL import Image

from facade import images
from facade.errors import FacadeError
from facade.images import Resizing, read_photo, upright_size
from facade.structures import Size

GREY = np.tile(np.linspace(0, 255, 64).astype(np.uint8), (32, 1))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp", ".heic"])
def test_a_sideways_photo_is_read_upright(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = np.dstack([np.rot90(GREY)] * 3)
    path = save_image(tmp_path / f"a{suffix}", stored, exif=exif.tobytes())
    assert upright_size(path) == (32, 64)
    assert np.abs(read_photo(path)[..., 0] - GREY.astype(int)).mean() < 3


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGBA", "CMYK", "I;16"])
def test_every_mode_gives_the_same_pixels(tmp_path, mode):
    deep = Image.fromarray(GREY.astype(np.uint16) * 257)
    (deep if mode == "I;16" else Image.fromarray(GREY).convert(mode)).save(tmp_path / "a.tif")
    assert np.array_equal(read_photo(tmp_path / "a.tif"), np.dstack([GREY] * 3))


def test_a_photo_cut_short_is_named(tmp_path):
    path = save_image(tmp_path / "cut.jpg", GREY)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(FacadeError, match=r"cut\.jpg"):
        read_photo(path)


def test_too_many_pixels_are_refused_from_the_header(tmp_path, monkeypatch):
    path = save_image(tmp_path / "a.png", GREY)
    path.write_bytes(path.read_bytes()[:60])
    monkeypatch.setattr(images, "MAX_PIXELS", 1000)
    with pytest.raises(FacadeError, match="over the limit"):
        read_photo(path)


def test_the_papers_resizing_caps_the_long_side():
    resizing = Resizing(800, "short", 1333)
    assert resizing.scale(Size(400, 500)) == 2
    assert resizing.scale(Size(400, 1333)) == 1
