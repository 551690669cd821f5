"""The page in a real headless browser."""

import csv
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tdsc.report.page import write_report
from tdsc.storage import storage_path
from tests.report.conftest import MARKUP
from tests.store.records import leaning, scored

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Fails if the page has an error, or asks for anything but itself."""

    @contextmanager
    def opened(store, width=1100):
        write_report(storage_path(store), storage_path(file := tmp_path / "report.html"))
        page, faults = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda x: x.url.startswith(("file:", "data:")) or faults.append(x.url))
        page.goto(file.as_uri())
        yield page
        page.close()
        assert faults == []

    return opened


def test_it_draws_and_answers_each_choice(opened, campaign):
    with opened(campaign) as page:
        assert "It is not a poll" in page.inner_text("header")
        assert "bell fell to −0." in page.inner_text("#movers")
        assert page.locator("#ranking .point").count() == 6
        assert page.locator("#panels .js-plotly-plot").count() == 4
        page.get_by_label("raman", exact=True).check()
        page.fill("#from", "2026-05-08")
        assert page.locator("#panels h3").last.inner_text() == "raman"
        assert page.locator("#panels .xtick").first.text_content().strip() == "8 May"

        page.select_option("#period", "Last day")
        dot = page.locator("#ranking .point").first  # the best liked
        dot.scroll_into_view_if_needed()
        dot.click(force=True)
        assert page.input_value("#quoted") == "spam"
        assert page.inner_text("#quoted-days") == "on 2026-05-10"
        assert page.get_attribute("#most-positive a", "href").startswith(
            "https://x.com/i/status/13"
        )


def test_markup_stays_text_and_so_does_a_formula(opened, campaign):
    with opened(campaign) as page:
        page.select_option("#quoted", MARKUP)
        for part in "#movers", "#chosen", "#most-negative":
            assert MARKUP in page.inner_text(part)
        assert "</script><img" in page.text_content("#ranking")
        assert page.locator("img").count() == 0
        assert page.evaluate("window.ran") is None
        page.click("#standing summary")
        with page.expect_download() as download:
            page.get_by_text("Download as CSV").click()
        rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert {row["target"] for row in rows if "1+1" in row["target"]} == {"'=1+1"}


@pytest.mark.parametrize(
    ("retweets", "words"), [(False, "a few busy accounts"), (True, "retweets and copies")]
)
def test_a_move_that_is_a_campaign_says_so(opened, add, tmp_path, retweets, words):
    posts = [
        scored(f"{day}-{n}", leaning(0.9), day=day, author=f"a{n}", text=f"{day} {n}")
        for day in (1, 2)
        for n in range(40)
    ]
    posts += [
        scored(n, leaning(-0.9), day=2, author=f"troll{n * retweets}", retweet=retweets)
        for n in range(1000)
    ]
    with opened(add(tmp_path / "store", posts)) as page:
        assert words in page.inner_text("#movers .warning")
        assert "from +0.90 to +0." in page.inner_text("#movers .warning")


def test_it_fits_a_phone(opened, campaign):
    with opened(campaign, width=360) as page:
        page.click("#standing summary")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_posts_that_name_nobody_make_a_page_too(opened, add, tmp_path):
    with opened(add(tmp_path / "store", [scored(1)])) as page:
        assert "too little to compare" in page.inner_text("#movers")
