"""How soon the review page answers, in Chromium: with 5,000 photos, and with very large ones."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from facade.data.synthetic import draw_facade
from facade.data.writers import write_labelme
from facade.results.store import Store
from facade.structures import Size, box_corners

FACADE = str(Path(sys.executable).with_name("facade"))
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MANY, TRIALS = 5000, 5
LARGE, ROWS, COLUMNS = Size(4000, 6000), 15, 20
GLANCE_SECONDS = 2  # at a photo, before the next key

# In the page's own time: from a key to the frame after the condition first holds.
TIMED_KEY = """async ([key, condition]) => {
    const read = new Map([
        ["title", () => document.querySelector("h1").textContent],
        ["windows", () => document.querySelector("[data-figure=windows]").textContent],
    ]).get(condition);
    const frame = () => new Promise(requestAnimationFrame);
    const [before, start] = [read(), performance.now()];
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    const showsPhoto = () => document.querySelector("#photo img").style.transform;
    while (read() === before || !showsPhoto()) await frame();
    await frame();
    return performance.now() - start;
}"""


def small_labels(folder: Path) -> None:
    sample = draw_facade(0, Size(800, 1067))
    Image.fromarray(sample.image).save(folder / "0.jpg")
    write_labelme(
        folder / "0.json", sample.instances, sample.size, "0.jpg", walls=sample.walls or ()
    )


def large_labels(folder: Path) -> None:
    pixels = np.random.default_rng(0).integers(170, 200, (*LARGE, 3), np.uint8)
    corners = [(300 + 275 * c, 200 + 245 * r) for r in range(ROWS) for c in range(COLUMNS)]
    boxes = [
        ("wall", (200, 100, 5800, 3900)),
        *(("window", (x, y, x + 150, y + 170)) for x, y in corners),
    ]
    for x, y in corners:
        pixels[y : y + 170, x : x + 150] = 40
    Image.fromarray(pixels).save(folder / "0.jpg")
    shapes = [{"label": name, "points": box_corners(np.array(box)).tolist()} for name, box in boxes]
    (folder / "0.json").write_text(json.dumps({"shapes": shapes, "imagePath": "0.jpg"}))


def results_of(labels: Path, photos: int) -> Path:
    """One photo is measured, and its record copied."""
    store = Store(labels.with_suffix(".results"))
    subprocess.run([FACADE, "measure", labels, "--out", store.path], check=True)
    (record,) = store.records()
    for number in range(1, photos):
        store.save(replace(record, photo=replace(record.photo, name=f"{number}.jpg")))
    return store.path


@contextmanager
def served(results: Path) -> Iterator[str]:
    start, command = (
        time.perf_counter(),
        [FACADE, "review", str(results), "--no-browser", "--port=0"],
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            print(f"  the command starts in {time.perf_counter() - start:.1f} s")
            yield address
        finally:
            server.kill()


def time_page(page: Page, address: str) -> None:
    page.goto(address, wait_until="commit")
    shown = page.wait_for_function("() => document.querySelector('#cards li') && performance.now()")
    print(f"  the overview shows in {shown.json_value():.0f} ms")
    page.keyboard.press("Enter")
    page.wait_for_selector("#figures div")
    turning, editing = [], []
    for _ in range(TRIALS):
        time.sleep(GLANCE_SECONDS)
        turning.append(page.evaluate(TIMED_KEY, ["n", "title"]))
    for _ in range(TRIALS):
        page.keyboard.press("o")
        time.sleep(0.5)
        editing.append(page.evaluate(TIMED_KEY, ["Delete", "windows"]))
    for name, times in (("the next photo", turning), ("a changed figure", editing)):
        print(f"  {name} shows in {statistics.median(times):.0f} ms, at worst {max(times):.0f}")


if __name__ == "__main__":
    cases = {
        f"{MANY} photos": (small_labels, MANY),
        f"24 megapixels, {ROWS * COLUMNS} windows": (large_labels, TRIALS + 2),
    }
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for title, (write_labels, photos) in cases.items():
            labels = Path(tempfile.mkdtemp(dir=scratch))
            write_labels(labels)
            results = results_of(labels, photos)
            print(title)
            with served(results) as address, browser.new_page() as page:
                time_page(page, address)
