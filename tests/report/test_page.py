"""The page in a real headless browser."""

import csv
import re
import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import tdsc
from tdsc.cli.running import run
from tdsc.report import page as writing
from tests.in_process import copies_of_the_sample, score, write_jsonl
from tests.report.conftest import MARKUP
from tests.store.records import leaning, scored

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium or Chrome on PATH"),
    pytest.mark.xdist_group("browser"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture(scope="module")
def report_on(tmp_path_factory):
    def report_on(store, *flags):
        file = tmp_path_factory.mktemp("page") / "report.html"
        assert run(["report", str(store), "--output", str(file), *flags]).status == 0
        return file.as_uri()

    return report_on


@pytest.fixture(scope="module")
def report(report_on, campaign):
    return report_on(campaign, "--by", "party")


@pytest.fixture
def opened(browser):
    """Return a way to open a page, which fails if it has an error or asks for anything else."""

    @contextmanager
    def opened(address, width=1100):
        page, faults = (
            browser.new_page(
                viewport={"width": width, "height": 800}, offline=True, locale="en-US"
            ),
            [],
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        local = "file:", "data:", "blob:"
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        page.goto(address)
        yield page
        page.close()
        assert faults == []

    return opened


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def rows_of(page, table):
    return page.eval_on_selector_all(
        f"{table} tr", "rows => rows.slice(1).map(row => [...row.cells].map(x => x.textContent))"
    )


def view_of(page):
    """Return what the controls say, and the figures under them."""
    controls = page.eval_on_selector_all("select, input", "x => x.map(y => [y.value, y.checked])")
    return controls, page.text_content("main")


def shown(number):
    return "–" if number is None else f"{number:+z.2f}".replace("-", "−")


def test_the_view_outlasts_back_and_is_in_the_address(opened, report):
    with opened(report) as page:
        default = view_of(page)
        page.select_option("#period", "Last day")
        page.go_back()
        expect(page.locator("#period")).to_have_value("Last 7 days")
        assert view_of(page) == default

        page.select_option("#period", "All days")
        page.select_option("#quoted", "raman")
        page.get_by_label("raman", exact=True).check()
        page.fill("#from", "2026-05-04")
        chosen, address = view_of(page), page.url
        assert chosen[1] != default[1]
        page.goto("data:text/plain,a post")
        page.go_back()
        assert view_of(page) == chosen
    with opened(address) as page:
        assert view_of(page) == chosen
    with opened(f"{report}#target=nobody&from=soon&period=x&day=1&per=minute") as page:
        assert "names nobody" in page.inner_text("#unknown")
        assert view_of(page) == default


def test_a_typed_date_counts_once_it_is_whole_and_weeks_are_whole(opened, report):
    def chosen():
        return [page.input_value(end)[-2:] for end in ("#from", "#to")]

    with opened(f"{report}#from=2026-05-01&to=2026-05-02") as page:
        page.focus("#from")
        page.keyboard.type("05062026")
        page.keyboard.press("Enter")
        assert chosen() == ["06", "07"]
        page.select_option("#per", "week")
        assert chosen() == ["04", "10"]
        page.evaluate("history.go(-2)")
        expect(page.locator("#from")).to_have_value("2026-05-01")


def test_a_day_is_reached_by_its_bar_or_the_keyboard_and_stays_chosen(opened, report):
    with opened(report) as page:
        bar = page.locator("#trend .bars .point").nth(2)
        bar.scroll_into_view_if_needed()
        bar.click(force=True)
        expect(page.locator("#quoted-days")).to_have_text("on 2026-05-03")
        page.select_option("#quoted", "raman")
        assert page.inner_text("#most-positive") == "No post of these days names it."
        page.select_option("#quoted", "bell")
        assert page.inner_text("#quoted-days") == "on 2026-05-03"
        assert (
            page.locator("#most-positive a").all_inner_texts()
            == ["Open the post of 2026-05-03"] * 3
        )
        assert page.get_attribute("#most-positive a", "href").startswith(
            "https://x.com/i/status/13"
        )

        page.focus("#trends summary")
        for key in "Enter", "Tab", "Tab", "Tab", "Enter":
            page.keyboard.press(key)
        assert page.inner_text("#quoted-days") == "on 2026-05-02"
        assert page.evaluate("document.activeElement.id") == "posts"
        page.click("#whole-period")
        assert page.inner_text("#quoted-days") == "from 2026-05-04 to 2026-05-10"


@pytest.mark.parametrize(
    ("per", "by"), [("day", None), ("week", None), ("hour", None), ("day", "party")]
)
def test_the_chart_has_the_figures_of_tdsc_table(opened, report, campaign, per, by):
    table = tdsc.open_store(campaign).table(per, by, ["bell"]).to_pylist()
    view = f"per={per}&target=bell&line=bell{'&groups=party' if by else ''}"
    with opened(f"{report}#{view}") as page:
        rows = saved(page, "#save-trend")
        cells = [cell for row in rows_of(page, "#days") if row[3] != "0" for cell in row[1:]]
    assert sorted(
        (row["period"], row.get("party"), int(row["posts"]), float(row["net_sentiment"]))
        for row in rows
    ) == sorted(
        (row["period"], by and (row[by] or "(none)"), row["posts"], round(row["net_sentiment"], 2))
        for row in table
    )
    assert cells == [
        cell
        for row in table
        for cell in (
            shown(row["net_sentiment"]),
            f"{shown(row['ci_low'])} to {shown(row['ci_high'])}",
            str(row["posts"]),
        )
    ]


def test_its_answers_are_those_of_tdsc_compare(opened, report, campaign, capsys):
    def said(*flags):
        capsys.readouterr()
        assert run(["compare", str(campaign), "--target", "bell", *flags]).status == 0
        lines = capsys.readouterr().out.splitlines()
        return next(line for line in lines if line.startswith("By the model"))

    with opened(f"{report}#target=bell&against=may&period=Last+day") as page:
        assert said("--against", "may", "--from", "2026-05-10") in page.text_content("#difference")
        before = "--split-at", "2026-05-10", "--from", "2026-05-09"
        assert said(*before) in page.text_content("#change")
        assert "Only an audit measures them" in page.inner_text("#trust")
        assert page.inner_text("#trust code").endswith("bell --from 2026-05-10 --to 2026-05-10")
        assert "is because different accounts posted" in page.inner_text("#movers")
        page.fill("#to", "2026-05-07")
        assert page.inner_text("#commands code").endswith("--from 2026-05-01 --to 2026-05-07")


def test_a_figure_is_rounded_once_and_few_authors_come_last(opened, report_on, add, tmp_path):
    """12 of 89 is 0.1348, which would show as 0.14 if it were first rounded to 0.135."""
    votes = [leaning(1)] * 12 + [leaning(0)] * 77 + [leaning(1, "bell")] * 5 + [leaning(0, "bell")]
    posts = [scored(n, vote, author=f"a{n}", text=f"{n}") for n, vote in enumerate(votes)]
    posts += [scored(100, leaning(0.9, "once"))]
    with opened(report_on(add(tmp_path, posts)) + "#target=once") as page:
        ranking = [row[:2] for row in rows_of(page, "#numbers")]
        assert ranking == [["bell", "+0.83"], ["may", "+0.13"], ["once", "+1.00"]]
        assert "no other text of these days as positive" in page.inner_text("#most-positive")
        assert "no post of these days as negative" in page.inner_text("#most-negative")


def test_posts_that_do_not_fit_are_said_to_be_left_out(opened, report_on, campaign, monkeypatch):
    monkeypatch.setattr(writing, "BYTES_OF_A_PAGE", 0)
    monkeypatch.setattr(writing, "LEAST_BYTES_OF_QUOTES", 25_000)
    with opened(report_on(campaign) + "#target=bell&day=2026-05-02") as page:
        assert page.inner_text("#left-out code").endswith("bell --from 2026-05-02 --to 2026-05-02")
        page.click("#whole-period")
        assert page.locator("#posts li a").count() == 6
        assert page.is_hidden("#left-out")


def test_markup_stays_text_in_the_page_a_command_and_a_spreadsheet(opened, report):
    with opened(report) as page:
        page.select_option("#quoted", MARKUP)
        for part in "#movers", "#chosen", "#most-negative":
            assert MARKUP in page.text_content(part)
        assert f"--target '{MARKUP}' " in page.inner_text("#trust code")
        page.get_by_label(MARKUP, exact=True).check()
        assert "</script><img" in page.text_content("#ranking")
        assert page.locator("img").count() == 0
        assert page.evaluate("window.ran") is None
        assert {"'=1+1", MARKUP} < {row["target"] for row in saved(page, "#save-ranking")}


def test_an_audited_target_shows_its_labels_and_whose(opened, report_on, campaign, tmp_path):
    store, sheet = str(shutil.copytree(campaign, tmp_path / "store")), str(tmp_path / "a.csv")
    run(["audit", store, "--draw", "100", "--target", "bell", "--output", sheet])
    pd.read_csv(sheet).assign(label="positive").to_csv(sheet, index=False)
    run(["audit", store, "--labels", sheet, "--labeller", "a <rule>"])
    [row] = tdsc.open_store(store).table("all", targets="bell").to_pylist()
    with opened(report_on(store) + "#target=bell&period=All+days") as page:
        trust = page.inner_text("#trust")
    assert f"Audited for this period: +1.00, 95% interval {shown(row['audited_ci_low'])}" in trust
    assert "from 100 labelled posts" in trust
    assert "Labeller: a <rule>" in trust


def test_a_move_by_a_campaign_says_so(opened, report_on, add, tmp_path):
    posts = [
        scored(f"{day}-{n}", leaning(0.9), day=day, author=f"a{n}", text=f"{day} {n}")
        for day in (1, 2)
        for n in range(40)
    ]
    posts += [
        scored(n, leaning(-0.9), day=2, author=f"troll{n}", text=f"liar {n % 50}", retweet=True)
        for n in range(1000)
    ]
    with opened(report_on(add(tmp_path / "store", posts))) as page:
        assert "retweets and copies" in page.inner_text("#movers .warning")
        assert "from +1.00 to +1.00" in page.inner_text("#movers .warning")
        assert page.text_content("#movers .repeated").count("20 posts on the day and 0 before") == 3


def test_health_has_what_was_lost_and_what_was_not_checked(opened, report_on, tmp_path):
    for night, rows in enumerate([copies_of_the_sample(1)] * 3 + [copies_of_the_sample(1)[:9]]):
        moment = datetime(2026, 5, 1, 12, tzinfo=UTC) + timedelta(night)
        posts = [
            row | {"id": f"{row['id']}-{night}", "created_at": moment.isoformat()} for row in rows
        ]
        posts += [{"text": "Marcus Bell lied", "created_at": "soon"}] * 2 * (night == 3)
        score([write_jsonl(tmp_path / f"{night}.jsonl", posts)], tmp_path / "store")
    with opened(report_on(tmp_path / "store")) as page:
        last, *first = page.locator("#health article").all_inner_texts()
        assert "The latest posts look unusual" in page.inner_text("header")
    assert re.search(r"11 posts read, 9 scored.*by reason: 2 bad time.*Unusual", last, re.DOTALL)
    assert len(first) == 3
    assert all("Not checked" in text and "No post was dropped" in text for text in first)


def test_it_fits_a_phone(opened, report):
    with opened(report, width=360) as page:
        for summary in page.locator("summary").all():
            summary.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_posts_that_name_nobody_make_a_page_too(opened, report_on, add, tmp_path):
    with opened(report_on(add(tmp_path / "store", [scored(1)]))) as page:
        assert "Too few authors posted" in page.inner_text("#movers")
