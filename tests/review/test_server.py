import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from drawn_walls import table
from helpers import refusal

from facade.review.app import MAX_REQUEST_BYTES, PAGE


def test_nothing_is_served_without_the_token(reviewer):
    stranger, guard = reviewer.stranger(), reviewer.guard
    for path in ("/", "/main.js", "/api/overview", "/downloads/walls.csv", "/?token=é", "/nothing"):
        assert stranger.get(path).status_code == 403
    assert stranger.get(f"/api/overview?token={guard.token}").status_code == 200
    assert stranger.get("/").status_code == 200  # by its cookie

    address = guard.address(guard.single_use_token)
    assert [reviewer.stranger().get(address).status_code for _ in range(2)] == [200, 403]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.test:8642"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}],
)
def test_another_host_or_origin_is_refused_even_with_it(reviewer, headers):
    assert (
        reviewer.client.get(f"/?token={reviewer.guard.token}", headers=headers).status_code == 403
    )


def test_only_the_page_and_the_results_photos_are_served(reviewer):
    Path("photos/private.jpg").write_bytes(Path("photos/house.jpg").read_bytes())
    for path in (
        "/%2e%2e/app.py",
        "/pictures/full?name=private.jpg",
        "/pictures/full?name=../photos/house.jpg",
        "/downloads/%2e%2e%2fphotos%2fhouse.jpg",
        "/.records/settings",
    ):
        assert reviewer.client.get(path).status_code == 404
    assert reviewer.client.get("/", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403


def test_a_large_or_malformed_request_is_refused(reviewer):
    for content, status in ((b" " * (MAX_REQUEST_BYTES + 1), 413), (b"{", 422), (b"[]", 422)):
        response = reviewer.client.put("/api/photo?name=house.jpg", content=content)
        assert response.status_code == status


def test_the_page_loads_nothing_from_the_network(reviewer):
    assert "default-src 'self'" in reviewer.client.get("/").headers["Content-Security-Policy"]
    text = "".join(path.read_text("utf-8") for path in PAGE.rglob("*.*"))
    assert set(re.findall(r"https?://[^\"]*", text)) == {"http://www.w3.org/2000/svg"}


def test_no_results_a_port_in_use_or_no_photos_get_one_line(results, capsys):
    assert "holds no results" in refusal(capsys, "review", "photos")
    assert not Path("photos/.records").exists()
    assert "no such folder" in refusal(capsys, "review", results, "--port=0", "--photos=nowhere")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in refusal(capsys, "review", results, f"--port={port}")


def test_the_command_prints_its_address_and_ends_with_whole_tables(reviewer, capsys):
    reviewer.remove_window("house.jpg")  # as a killed server leaves it
    command = [Path(sys.executable).with_name("facade"), "review", "results"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port=0", "--no-browser"], **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{40,}", address)
            assert httpx2.get(address, trust_env=False, timeout=60).status_code == 200
            assert "in use by facade review" in refusal(
                capsys, "predict", "photos", "--out=results"
            )
        finally:
            server.terminate()
        assert len(server.communicate()[1].splitlines()) == 2
    assert server.returncode == 0
    assert table("results/walls.csv")[0]["windows"] == "11"
