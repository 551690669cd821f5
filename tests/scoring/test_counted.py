"""`only_watchlist` and `skip_self_mentions`."""

import json

import pytest

import tdsc
from tdsc.errors import InputError
from tdsc.maintenance.check import check_store
from tdsc.report.page import write_report
from tdsc.storage import storage_path
from tests.in_process import SAMPLE, assert_same_tables, read_table, rescore, score, write_jsonl

WATCHLIST = """targets:
  - {name: Marcus Bell, type: person, aliases: [Bell, "@mbell"], accounts: [4711]}
  - {name: ferry, type: topic}
"""
LISTED = "Marcus Bell", "ferry"


def post(number, text, author=None, day="2026-05-07"):
    return {"id": f"x{number}", "created_at": f"{day}T10:00Z", "author": author, "text": text}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Return a folder with two stores of the same posts: `all` targets, and `only` listed ones."""
    folder = tmp_path_factory.mktemp("counted")
    (folder / "list.yaml").write_text(WATCHLIST)
    rows = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
    # The day's one known author names no listed target, yet gives the others an interval.
    rows += [post(n, f"Dana Whitfield beat #NeverBell {n} times") for n in range(6)]
    rows += [post(6, "I like Priya Raman", "gull"), post(7, "The bell rang at ferry.com")]
    inputs, targets = [write_jsonl(folder / "posts.jsonl", rows)], str(folder / "list.yaml")
    score(inputs, folder / "all", targets=targets)
    summary = score(inputs, folder / "only", targets=targets, only_watchlist=True)
    named = {row["post_id"] for row in read_table(folder / "only", "mentions")}
    assert summary.posts_given_to_model == len(named) < summary.posts_scored == len(rows)
    return folder


@pytest.mark.parametrize("table", ["mentions", "target_sentiment"])
def test_only_the_listed_targets_are_stored_with_the_same_figures(folder, table):
    expected = [row for row in read_table(folder / "all", table) if row["target"] in LISTED]
    rows = read_table(folder / "only", table)
    assert len(rows) == len(expected) > 3
    for row, other in zip(rows, expected, strict=True):
        assert row.pop("created_at", None) == other.pop("created_at", None)
        assert row == pytest.approx(other, abs=1e-4)
    assert table == "mentions" or rows[-1]["ci_low"] is not None


def test_the_store_says_that_other_targets_were_not_looked_for(folder):
    store = storage_path(folder / "only")
    assert check_store(store).faults == []
    with pytest.raises(InputError, match="filled with --only-watchlist"):
        tdsc.open_store(folder / "only").table(targets=["Dana Whitfield"])
    write_report(store, storage_path(folder / "report.html"))
    page = (folder / "report.html").read_text()
    assert "Not looked for" in page
    assert "named no target on the watchlist" in page


def test_the_setting_is_fixed_until_a_rescore(folder):
    with pytest.raises(InputError, match="Run with no --only-watchlist"):
        score([folder / "posts.jsonl"], folder / "all", only_watchlist=True)
    rescore(folder / "only", folder / "again", only_watchlist=False)
    assert_same_tables(folder / "again", folder / "all")


def test_an_author_who_names_themselves_is_left_out_for_that_target_alone(folder):
    text = "I back Marcus Bell, Dana Whitfield and @Gull"
    authors = ["wren", "@MBell", "4711", "Marcus Bell", "gull", "DanaWhitfield", None]
    rows = [post(n, text, author) for n, author in enumerate(authors)]
    settings = {"targets": str(folder / "list.yaml"), "skip_self_mentions": True}
    score([write_jsonl(folder / "own.jsonl", rows)], folder / "own", keep_text=True, **settings)
    (folder / "own.jsonl").unlink()
    rescore(folder / "own", folder / "from-text")
    for store in "own", "from-text":
        found = {(row["post_id"], row["target"]) for row in read_table(folder / store, "mentions")}
        targets = "Marcus Bell", "dana whitfield", "@gull"
        every = {(row["id"], target) for row in rows for target in targets}
        assert every - found == {
            *((f"x{n}", "Marcus Bell") for n in (1, 2, 3)),
            ("x4", "@gull"),
            ("x5", "dana whitfield"),
        }


def test_only_the_watchlist_needs_one(folder):
    with pytest.raises(InputError, match="would score nothing"):
        score([folder / "posts.jsonl"], folder / "none", only_watchlist=True)
    assert not (folder / "none").exists()


def test_a_later_night_keeps_the_mode_and_gives_the_same_tables(folder):
    rows = [json.loads(line) for line in (folder / "posts.jsonl").read_text().splitlines()]
    first = write_jsonl(folder / "first.jsonl", rows[::-2])
    score([first], folder / "nights", targets=str(folder / "list.yaml"), only_watchlist=True)
    score([folder / "posts.jsonl"], folder / "nights")
    assert_same_tables(folder / "nights", folder / "only")
