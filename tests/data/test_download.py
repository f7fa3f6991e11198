import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pooch
import pytest
from helpers import facade, refusal, save_image

from facade.data.catalog import SOURCES


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Points CMP at a file on a loopback server."""
    save_image(tmp_path / "set/base/cmp_b0001.jpg", np.zeros((8, 8, 3)))
    save_image(tmp_path / "set/base/cmp_b0001.png", np.full((8, 8), 3))
    shutil.make_archive(tmp_path / "www/base", "zip", tmp_path / "set")
    (tmp_path / "www/page.zip").write_text("<html>moved</html>")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "www"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def point(name, sha256=None):
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        monkeypatch.setitem(SOURCES, "cmp", replace(SOURCES["cmp"], archives={url: sha256}))
        return url

    yield point
    server.shutdown()
    server.server_close()


def test_a_download_can_be_read_and_repeated(serve, tmp_path):
    serve("base.zip", pooch.file_hash(tmp_path / "www/base.zip"))
    assert [facade("data", "download", "cmp") for _ in range(2)] == [0, 0]
    (record,) = SOURCES["cmp"].read(tmp_path / "data/cmp")
    assert len(record.load().instances) == 1


@pytest.mark.parametrize(
    ("name", "sha"), [("gone.zip", None), ("base.zip", "0" * 64), ("page.zip", None)]
)
def test_a_failed_download_gives_the_file_its_address_and_its_place(
    serve, tmp_path, capsys, name, sha
):
    url = serve(name, sha)
    line = refusal(capsys, "data", "download", "cmp")
    assert url in line and str(tmp_path / "data/archives/cmp") in line
    assert not (tmp_path / "data/cmp").exists()


def test_an_archive_put_in_place_by_hand_is_used(serve, tmp_path):
    serve("gone.zip")
    (tmp_path / "data/archives/cmp").mkdir(parents=True)
    shutil.copy(tmp_path / "www/base.zip", tmp_path / "data/archives/cmp/gone.zip")
    assert facade("data", "download", "cmp") == 0
    assert len(SOURCES["cmp"].read(tmp_path / "data/cmp")) == 1
