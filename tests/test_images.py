from pathlib import Path

import numpy as np
import pytest
import tifffile
from helpers import save_image
from PIL import Image

from facade.errors import FacadeError
from facade.images import Resizing, check_whole, read_photo, upright_size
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
    monkeypatch.setattr("facade.images.photos.MAX_PIXELS", 1000)
    with pytest.raises(FacadeError, match="over the limit"):
        read_photo(path)


def test_the_papers_resizing_caps_the_long_side():
    resizing = Resizing(800, "short", 1333)
    assert resizing.scale(Size(400, 500)) == 2
    assert resizing.scale(Size(400, 1333)) == 1


NOISE = np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
FLAT = np.full((512, 512, 3), 90, np.uint8)
JPEGS = {
    "plain": (NOISE, {}),
    "flat": (FLAT, {"optimize": True}),
    "grey": (NOISE[..., 0], {}),
    "restarts": (NOISE, {"restart_marker_blocks": 3}),
    "progressive": (NOISE, {"progressive": True}),
    "with a thumbnail": (NOISE, {"comment": b"\xff\xd8\xff\xda\x00\x02\xff\xd9"}),
}


def jpeg_bytes(kind):
    pixels, options = JPEGS[kind]
    return save_image(Path("a.jpg"), pixels, **options).read_bytes()


@pytest.mark.parametrize("ending", [b"\xff\xd9", b"", b"\xff\xd9video\xff\xda\xff\xd9", bytes(99)])
@pytest.mark.parametrize("kind", JPEGS)
def test_a_jpeg_with_all_its_pixels_is_read_however_it_ends(kind, ending):
    Path("b.jpg").write_bytes(jpeg_bytes(kind)[:-2] + ending)
    check_whole(Path("b.jpg"))
    assert np.array_equal(read_photo(Path("b.jpg")), Image.open("a.jpg").convert("RGB"))


@pytest.mark.parametrize("read", [read_photo, check_whole])
@pytest.mark.parametrize("ending", [b"\xff\xd9", b"", bytes(9999)])
@pytest.mark.parametrize("kind", JPEGS)
def test_half_a_jpeg_is_refused_however_it_ends(kind, ending, read):
    whole = jpeg_bytes(kind)
    Path("b.jpg").write_bytes(whole[: len(whole) // 2] + ending)
    with pytest.raises(FacadeError, match=r"b\.jpg.*truncated"):
        read(Path("b.jpg"))


@pytest.mark.parametrize("compression", [None, "lzw", "zlib"])
@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize(
    ("photometric", "extras", "white"),
    [
        ("rgb", [], 4095),
        ("rgb", ["unassalpha"], 65535),
        ("rgb", ["unassalpha"], 255),
        ("minisblack", ["unspecified"] * 4, 65535),
    ],
)
def test_a_tiff_of_several_bands_gives_its_first_three(
    compression, planar, photometric, extras, white
):
    count = len(extras) + (3 if photometric == "rgb" else 1)
    bands = np.dstack([NOISE, NOISE // 2 + 1])[..., :count]
    bands = np.rint(bands * (white / 255)).astype(np.min_scalar_type(white))
    stored = np.rot90(bands) if planar == "contig" else np.moveaxis(np.rot90(bands), 2, 0)
    options = {"planarconfig": planar, "extrasamples": extras, "compression": compression}
    turn = (274, "H", 1, 6)
    tifffile.imwrite("a.tif", stored, photometric=photometric, extratags=[turn], **options)
    assert upright_size(Path("a.tif")) == NOISE.shape[:2]
    assert np.array_equal(read_photo(Path("a.tif")), NOISE)


def test_an_orthophoto_is_white_where_it_has_no_data():
    bands = np.full((2, 2, 3), 819, np.uint16)
    bands[0] = 65535
    tifffile.imwrite("a.tif", bands, photometric="rgb", extratags=[(42113, "s", 0, "65535")])
    assert read_photo(Path("a.tif"))[:, 0, 0].tolist() == [255, 51]
