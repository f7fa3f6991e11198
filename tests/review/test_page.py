"""The page in Chromium, used as a person would."""

import errno
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from drawn_streets import StreetShot, house, save_footprints
from drawn_walls import Shot, rectangle, table
from helpers import facade
from playwright.sync_api import expect, sync_playwright
from reviewing import Reviewer

from facade.review.app import make_app
from facade.review.guard import Guard
from facade.review.serve import listening, server_of

CHROMIUM = shutil.which("chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOUSE = Shot(yaw=20)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 680}) as context:
        errors = []
        context.on("weberror", lambda problem: errors.append(problem.error))
        yield context.new_page()
    assert not errors


@contextmanager
def served(page, photo=None, port=0):
    """A server on `results`, which ends as a killed one does: without writing its tables."""
    desk = Reviewer("results").desk
    with listening(port) as listener:
        guard = Guard(make_app(desk), listener.getsockname()[1])
        server = server_of(guard)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            page.goto(guard.address(guard.token) + (f"#photo={photo}" if photo else ""))
            page.wait_for_selector("#figures div" if photo else "#cards li")
            yield desk, guard.port
        finally:
            server.should_exit = True
            thread.join()


def figure(page, name):
    return page.locator(f"[data-figure={name}] dd")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#saving")).not_to_have_text("Saving…")


def on_screen(page, points):
    """From the photo's pixels."""
    script = "shapes => (({a, e, f}) => [a, e, f])(shapes.getScreenCTM())"
    scale, *corner = page.locator("#photo g").first.evaluate(script)
    return (np.multiply(points, scale) + corner).tolist()


def drag(page, *points):
    start, end = on_screen(page, points)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()
    press(page)


def click(page, *points):
    for point in on_screen(page, points):
        page.mouse.click(*point)


def metres(*points):
    return HOUSE.seen(np.array(points, float))


def ratio(page):
    return float(figure(page, "window_wall_ratio").inner_text())


def test_the_overview_leads_through_the_flagged_walls_first(results, page):
    name = "<img src=x onerror=alert(1)> & #1.jpg"
    Path("photos/other.jpg").rename(f"photos/{name}")
    assert facade("predict", "photos", "--out=results") == 0
    with served(page):
        names = page.locator("#cards h3")
        expect(names).to_have_text(["steep.jpg", name, "house.jpg"])
        expect(page.locator("#cards li").first).to_contain_text("The view is too steep")
        press(page, "/", *"HOU")
        expect(names).to_have_text(["house.jpg"])
        page.get_by_label("Name").fill("")
        page.get_by_role("combobox", name="Flag").select_option("Any flag")
        expect(names).to_have_text(["steep.jpg"])
        page.get_by_role("combobox", name="Flag").select_option("All")

        page.get_by_label("Name").press("Enter")
        for title, key in (("steep.jpg", "Enter"), (name, "x"), ("house.jpg", "Escape")):
            expect(page.locator("h1")).to_have_text(title)
            press(page, key)
        expect(page.locator("#progress-words")).to_have_text("2 of 3 walls checked, 0 flagged")
        page.get_by_label("Unchecked only").check()
        expect(names).to_have_text(["house.jpg"])
        with page.expect_download() as download:
            page.get_by_role("button", name="walls.csv").click()
        rows = table(download.value.path())
        assert [(row["image"], row["source"], row["check"]) for row in rows] == [
            ("house.jpg", "model", ""),
            ("steep.jpg", "labels", ""),
        ]


def test_openings_and_walls_are_mended_with_the_mouse(results, page):
    with served(page, "house.jpg"):
        before = ratio(page)
        press(page, "a")
        drag(page, *metres((2.4, 1), (3.6, 4)))  # twice a window's area, in perspective
        assert ratio(page) == pytest.approx(before * 14 / 12, abs=0.003)
        press(page, "Escape")
        click(page, *metres((3, 2)))
        drag(page, *metres((3.6, 4), (3.6, 2.5)))
        assert ratio(page) == pytest.approx(before * 13 / 12, abs=0.003)
        drag(page, *metres((3, 2), (9, 2)))
        assert ratio(page) == pytest.approx(before * 13 / 12, abs=0.003)
        press(page, "l")
        expect(figure(page, "doors")).to_have_text("1")
        press(page, "Delete")

        drag(page, *metres((3, 9), (3, 6)))  # the top side
        expect(figure(page, "windows")).to_have_text("8")
        press(page, "z", "s")
        click(page, *metres((9, 3)))
        expect(figure(page, "windows")).to_have_text("9")
        press(page, "w", "m")
        expect(page.locator("#walls [aria-pressed=true]")).to_contain_text("Main")
        expect(figure(page, "windows")).to_have_text("3")
        press(page, "k")
        expect(page.locator("#progress-words")).to_contain_text("2 of 4 walls checked")
        expect(page.locator("h1")).to_have_text("other.jpg")
        press(page, "z")  # takes back the verdict that led here
        expect(page.locator("h1")).to_have_text("house.jpg")
        press(page, "Delete", "Delete", "d")
        click(page, *HOUSE.seen(rectangle(0, 0, 6, 9)), *metres((0, 0)))
        expect(figure(page, "windows")).to_have_text("6")
        drag(page, *metres((6, 9), (12, 9)))
        drag(page, *metres((6, 0), (12, 0)))
        assert ratio(page) == pytest.approx(before, abs=0.003)

        page.get_by_role("button", name="Back to model").click()
        expect(page.locator("#flags")).to_have_text("No flag")
        press(page)
        assert not list(Path("results/.records/corrections").iterdir())


def test_all_of_it_works_from_the_keyboard(results, page):
    with served(page, "house.jpg") as (desk, _):
        before = ratio(page)
        press(page, "o", "Alt+Shift+ArrowRight")
        assert ratio(page) > before
        press(page, "Delete", "Control+z", "Control+z", "y", "z")
        assert ratio(page) == before
        press(page, "a", "Space", "Shift+ArrowRight", "Shift+ArrowDown", "Space", "Escape")
        expect(figure(page, "windows")).to_have_text("13")
        press(page, "c", "i", "Shift+ArrowUp", "c", "Delete", "4")
        press(page, "t", "Tab", *"-3", "Enter")
        expect(page.locator("#message")).to_contain_text("the width is -3")
        press(
            page, "z", "z", "z", "z", "5", "t", "Tab", *"12,5", "Tab", "Tab", *"<b>", "Tab", *"90"
        )
        press(page, "Enter", "?")
        expect(page.get_by_role("dialog")).to_contain_text("Split the wall in two")
        press(page, "Escape", "Enter")
        expect(page.locator("h1")).to_have_text("other.jpg")
        press(page, "Escape")
        expect(page.locator("#buildings tbody th")).to_contain_text("<b>")
        desk.publisher.publish()
    row = table("results/walls.csv")[0]
    assert [row[key] for key in ("storeys", "width_m", "building", "azimuth", "windows")] == [
        *("5", "12.5", "<b>", "90.0", "13")
    ]


def test_no_mishap_loses_an_edit(results, page, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    troubles, saving = page.locator("#troubles"), page.locator("#saving")
    page.on("dialog", lambda question: question.accept())
    with served(page, "house.jpg") as (_, port):
        second = page.context.new_page()
        second.goto(page.url)
        expect(figure(second, "storeys")).to_have_text("3")
        press(page, "4")
        press(second, "5")
        second.get_by_role("button", name="Keep this tab's").click()
        expect(figure(second, "storeys")).to_have_text("5")
        second.close()
        page.reload()
        expect(figure(page, "storeys")).to_have_text("5")

        with monkeypatch.context() as patch:
            patch.setattr("os.fsync", full)
            press(page, "6")
            expect(troubles).to_contain_text("No space left")
        expect(figure(page, "storeys")).to_have_text("6")
        expect(saving).to_contain_text("✓ Saved")

    press(page, "7")
    expect(saving).to_have_text("✕ Not saved")
    with served(page, "house.jpg", port) as (desk, _):
        expect(figure(page, "storeys")).to_have_text("7")
        assert desk.cards["house.jpg"]["walls"][0]["storeys"] == 7


def test_a_panorama_is_mended_in_its_cut_view_and_matched_on_the_plan(page):
    houses = [house("north", -6, 10, 6, 20), house("south", -6, -20, 6, -10, storeys=2)]
    StreetShot(houses, lens_mm=None).save_labelled("labels/round.jpg")
    footprints = save_footprints("footprints.geojson", houses)
    assert facade("measure", "labels", "--out=results", "--footprints", footprints) == 0
    with served(page) as (desk, _):
        expect(page.locator("#plan .footprint")).to_have_count(2)
        expect(page.locator("#plan .side")).to_have_count(2)
        page.locator("#plan .camera").dispatch_event("click")
        expect(figure(page, "windows")).to_have_text("12")
        press(page, "w")  # the wall across the seam
        expect(page.locator("#photo .object")).to_have_count(8)
        before = ratio(page)
        press(page, "o", "Shift+ArrowDown")
        assert ratio(page) == pytest.approx(before, abs=0.005)
        press(page, "Delete")
        assert ratio(page) == pytest.approx(before * 7 / 8, abs=0.005)

        expect(page.get_by_label("Building", exact=True).last).to_have_attribute(
            "placeholder", "south"
        )
        page.locator("#nearby .footprint", has_text="north").dispatch_event("click")
        press(page, "t", "Tab", "Tab", "Tab", "Tab", *"90", "Enter")
        desk.publisher.publish()
    row = table("results/walls.csv")[1]
    assert (row["building"], row["windows"], row["width_m"]) == ("north", "7", "10.0")
