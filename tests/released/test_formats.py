"""Stores and bundles as released versions wrote them. Never rewrite these folders: add new ones.

store-1 has the first 12 sample posts, scored with the miniature bundle in its `models/` folder
and with the recogniser that `ruler` builds. store-2 has them too, with a watchlist and two ids
purged. Its copy of that bundle is left out. store-3 has the first 24, and a miniature blind and
calibrated bundle of format 2. store-4 has the first 24 and that kind of bundle in format 3, with
one post purged, one repeated with a local time, and two that share an id.
"""

import json
import re
import shutil
from dataclasses import astuple
from pathlib import Path

import duckdb
import pytest
import spacy

import tdsc
from tdsc.errors import InputError
from tdsc.maintenance.check import check_store
from tdsc.maintenance.mend import mend_store
from tdsc.maintenance.purge import purge_posts
from tdsc.mentions import recognisers
from tdsc.mentions.recognisers import SHIPPED_RECOGNISERS
from tdsc.report.page import write_report
from tdsc.storage import storage_path
from tdsc.store.history.run_log import read_runs
from tdsc.store.reader import Store
from tdsc.store.tables import FORMAT_VERSION, TABLES
from tests.in_process import (
    ROOT,
    SAMPLE,
    all_content,
    assert_same_tables,
    read_table,
    rescore,
    score,
    write_jsonl,
)

STORE = Path(__file__).parent / "store-1"
BUNDLE = STORE / "models" / "bundle"
ROWS = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]


def counted(row):
    return (row["positive"] - row["negative"]) / row["posts"]


def ruler():
    nlp = spacy.blank("en")
    names = ["Dana Whitfield", "Marcus Bell", "Priya Raman"]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": n} for n in names])
    nlp.to_disk("ruler")
    return "spacy:ruler"


@pytest.mark.parametrize(
    "store", [STORE.with_name(f"store-{n}") for n in (1, 3, 4)], ids=lambda x: x.name
)
def test_a_bundle_gives_the_scores_that_it_gave(store):
    texts, stored = {row["id"]: row["text"] for row in ROWS}, read_table(store, "mentions")
    stored = [row for row in stored if row["post_id"] in texts]
    assert len(stored) >= 8
    model = tdsc.load(store / "models" / "bundle")
    for row in stored:
        spans = [(x["start"], x["end"]) for x in stored if x["post_id"] == row["post_id"]]
        [mentions] = model.predict([texts[row["post_id"]]], [spans])
        [mention] = (x for x in mentions if x.start == row["start"])
        expected = row["p_negative"], row["p_neutral"], row["p_positive"]
        assert astuple(mention)[5:] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_a_store_answers_questions_as_it_is(number):
    store = STORE.with_name(f"store-{number}")
    rows, stored = tdsc.open_store(store).table().to_pylist(), read_table(store, "target_sentiment")
    found = {(x["period"], x["target"]): x["net_sentiment"] for x in rows}
    assert found == pytest.approx({(x["date"], x["target"]): counted(x) for x in stored})


def test_a_format_1_store_takes_more_posts_and_keeps_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"model": str(BUNDLE), "recogniser": ruler()}
    old = shutil.copytree(STORE, tmp_path / "old")
    summary = score([write_jsonl(tmp_path / "more.jsonl", ROWS[6:])], old, **options)
    assert summary.counts.skipped == {"duplicate": 6}
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    assert_same_tables(old, tmp_path / "new", but=["author_length", "language"])
    assert json.loads((old / "store.json").read_text())["format_version"] == FORMAT_VERSION


def test_a_format_2_store_keeps_its_numbers_its_ledger_and_its_purges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-2"), tmp_path / "old")
    options = {"model": str(BUNDLE), "recogniser": ruler(), "keep_columns": ["author"]}
    options["targets"] = str(old / "watchlist.yaml")
    summary = score([SAMPLE / "posts.jsonl"], old, **options)
    assert summary.counts.skipped == {"duplicate": 11, "purged": 2}
    assert "/inbox/a.jsonl" in json.loads((old / "ledger.json").read_text())
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    purge_posts(storage_path(tmp_path / "new"), [ROWS[2]["id"], ROWS[20]["id"]])
    assert_same_tables(old, tmp_path / "new")


def test_a_format_3_store_takes_more_posts_and_keeps_its_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-3"), tmp_path / "old")
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    assert score([SAMPLE / "posts.jsonl"], old, **options).counts.skipped == {"duplicate": 24}
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    # Format 3 kept no hash of the text that follows "RT @name:".
    assert_same_tables(old, tmp_path / "new", but=["copy_hash"])
    assert len(read_runs(Store.open(storage_path(old)))) == 2


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_every_store_opens_whole_and_keeps_every_value(tmp_path, number):
    released = STORE.with_name(f"store-{number}")
    old = shutil.copytree(released, tmp_path / "old")
    write_report(storage_path(old), storage_path(tmp_path / "report.html"))
    assert check_store(storage_path(old)).faults == []
    assert all_content(old) == all_content(shutil.copytree(released, tmp_path / "unread"))
    purge_posts(storage_path(old), [])
    assert check_store(storage_path(old)).faults == []
    assert json.loads((old / "store.json").read_text())["format_version"] == FORMAT_VERSION
    for table in TABLES:
        for before, after in zip(read_table(released, table), read_table(old, table), strict=True):
            kept = [name for name in before if not re.match("net_sentiment|ci_|.*_corrected", name)]
            assert [after[name] for name in kept] == [before[name] for name in kept]
    for row in read_table(old, "target_sentiment"):
        assert row["net_sentiment"] == pytest.approx(counted(row))


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_changelogs_query_gives_the_figure_that_a_store_had(tmp_path, number):
    released = STORE.with_name(f"store-{number}")
    upgraded = shutil.copytree(released, tmp_path / "store")
    purge_posts(storage_path(upgraded), [])
    [query] = re.findall(r"```sql\n(.*?)```", (ROOT / "CHANGELOG.md").read_text(), re.DOTALL)
    rows = duckdb.sql(query.replace("STORE", str(upgraded))).fetchall()
    before = read_table(released, "target_sentiment")
    assert {(str(day), target): net for day, target, net in rows} == pytest.approx(
        {(x["date"], x["target"]): x["net_sentiment"] for x in before}, abs=1e-6
    )


def test_an_upgrade_of_format_4_keeps_its_other_files_and_what_its_manifest_says(tmp_path):
    released = STORE.with_name("store-4")
    upgraded = shutil.copytree(released, tmp_path / "store")
    purge_posts(storage_path(upgraded), [])
    before, after = (Store.open(storage_path(x)) for x in (released, upgraded))
    assert after.manifest.days == before.manifest.days
    assert after.manifest.files.keys() == before.manifest.files.keys()
    for name in "audits.parquet", "ledger.json", "runs.jsonl", "author.key":
        assert after.read(name) == before.read(name)
    order = [("created_at", "ascending"), ("record_hash", "ascending"), ("stored_id", "ascending")]
    for day in before.manifest.days:
        old, new = (store.read_day("records", day).sort_by(order) for store in (before, after))
        shared = [name for name in old.column_names if name in new.column_names]
        assert new.select(shared).equals(old.select(shared))


def test_an_upgrade_of_format_4_finds_the_text_that_a_retweet_repeats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-4"), tmp_path / "old")
    settings = json.loads((old / "store.json").read_text())
    monkeypatch.setattr(recognisers, "fingerprint", lambda _: settings["recogniser_fingerprint"])
    retweet = ROWS[20]
    text = retweet["text"].removeprefix("RT @ashford_news: ")
    original = retweet | {"id": "original", "author": "ashford_news", "text": text}
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    score([write_jsonl(tmp_path / "a.jsonl", [original])], old, **options)
    posts = {row["post_id"]: row for row in read_table(old, "posts")}
    assert posts["original"]["text_hash"] != posts[retweet["id"]]["text_hash"]
    assert posts["original"]["copy_hash"] == posts[retweet["id"]]["copy_hash"]


@pytest.mark.parametrize("name", ["records/2026-05-04.parquet", "manifest.json"])
def test_a_damaged_format_4_store_is_not_upgraded_until_it_is_mended(tmp_path, name):
    old = storage_path(shutil.copytree(STORE.with_name("store-4"), tmp_path / "old"))
    (old / name).write(b"x" * len((old / name).read()))
    with pytest.raises(InputError, match=name):
        purge_posts(old, [])
    assert mend_store(old) == [name]
    purge_posts(old, [])
    assert check_store(old).faults == []


def test_a_format_4_store_knows_its_records_and_its_purges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-4"), tmp_path / "old")
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    settings = json.loads((old / "store.json").read_text())
    # Its ruler's files name the spaCy that wrote them.
    monkeypatch.setattr(recognisers, "fingerprint", lambda _: settings["recogniser_fingerprint"])
    without_ids = write_jsonl(tmp_path / "a.jsonl", [row | {"id": None} for row in ROWS[:24]])
    summary = score([without_ids, SAMPLE / "posts.jsonl"], old, **options)
    assert (summary.posts_scored, summary.counts.skipped) == (24, {"duplicate": 46, "purged": 2})


def test_the_day_on_which_the_rules_change_is_marked_until_a_rescore(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-3"), tmp_path / "old")
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    later = [row | {"created_at": "2026-05-07T10:00Z"} for row in ROWS[24:]]
    marks = [
        score([write_jsonl(tmp_path / f"{n}.jsonl", later[n::2])], old, **options).new_rules_on
        for n in range(2)
    ]
    assert marks == ["2026-05-07", None]
    score([write_jsonl(tmp_path / "first.jsonl", ROWS[:24])], old, **options)
    assert rescore(old, tmp_path / "new").missing == 0
    assert Store.open(storage_path(tmp_path / "new")).manifest.days_of_new_rules() == []


def test_the_report_marks_that_day(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-3"), tmp_path / "old")
    later = [row | {"created_at": "2026-05-07T10:00Z"} for row in ROWS[24:]]
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    score([write_jsonl(tmp_path / "a.jsonl", later)], old, **options)
    write_report(storage_path(old), storage_path(tmp_path / "report.html"))
    page = (tmp_path / "report.html").read_text()
    assert "On 7 May 2026 tdsc changed how it reads posts" in page
    assert '"newRules":["2026-05-07"]' in page


def test_an_upgrade_takes_quoted_input_out_of_set_aside_and_refuses_a_lost_day(tmp_path):
    old = shutil.copytree(STORE.with_name("store-3"), tmp_path / "old")
    problem = {"file": "a.csv", "line": 2, "reason": "bad_time", "cause": "'Bell owes me' is not"}
    (old / "set_aside").mkdir()
    write_jsonl(old / "set_aside" / "0.jsonl", [problem])
    broken = shutil.copytree(old, tmp_path / "broken")
    purge_posts(storage_path(old), [])
    assert json.loads((old / "set_aside/0.jsonl").read_text()) == problem | {"cause": "bad time"}
    shutil.rmtree(broken / "posts" / "date=2026-05-04")
    with pytest.raises(InputError, match="posts/date=2026-05-04"):
        purge_posts(storage_path(broken), [])


def test_a_store_whose_default_recogniser_is_a_spacy_pipeline_goes_on_with_it(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    options = {"model": str(BUNDLE)}
    score([SAMPLE / "posts.jsonl"], tmp_path / "whole", recogniser=ruler(), **options)
    with monkeypatch.context() as earlier_release:
        earlier_release.setitem(SHIPPED_RECOGNISERS, "default", tmp_path / "ruler")
        score([write_jsonl(tmp_path / "first.jsonl", ROWS[:12])], tmp_path / "old", **options)
    score([SAMPLE / "posts.jsonl"], tmp_path / "old", **options)
    assert_same_tables(tmp_path / "old", tmp_path / "whole")
