"""Runs that follow one another: the ledger, files set aside, purges and rescoring."""

import json
import os
import shutil

import pytest

from tdsc.bundle import locate, manifest
from tdsc.config.loading import load_score_settings
from tdsc.errors import InputError
from tdsc.maintenance.purge import purge_posts
from tdsc.mentions.recognisers import SHIPPED_RECOGNISERS
from tdsc.storage import storage_path
from tests.in_process import (
    ROOT,
    SAMPLE,
    assert_same_tables,
    read_table,
    rescore,
    score,
    write_jsonl,
)

ROWS = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
WATCHLIST = (
    "targets: [{name: Marcus Bell, type: person, aliases: [Bell]}, {name: ferry, type: topic}]"
)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    write_jsonl(tmp_path / "inbox" / "a.jsonl", ROWS[:30])
    return tmp_path / "inbox"


def reports(store):
    """Return the entries of all of a store's set-aside reports."""
    files = store.glob("set_aside/*")
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_a_run_reads_only_files_that_are_new_or_changed(inbox, store):
    score([inbox], store)
    again = score([os.path.relpath(inbox)], store)
    assert (again.files_read, again.files_seen, again.counts.posts_read) == (0, 1, 0)
    write_jsonl(inbox / "b.jsonl", ROWS[25:])
    second = score([inbox], store)
    assert (second.files_read, second.posts_scored, second.counts.skipped) == (
        1,
        18,
        {"duplicate": 5},
    )
    times = (inbox / "b.jsonl").stat()
    (inbox / "b.jsonl").write_text(
        (inbox / "b.jsonl").read_text().replace(ROWS[47]["text"][:9], "Bell lost")
    )
    os.utime(inbox / "b.jsonl", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert score([inbox], store).posts_scored == 1
    assert score([inbox], store, columns={"author": "id"}).files_with_other_flags


def test_an_emptied_inbox_is_a_quiet_night_but_a_missing_one_is_not(inbox, store):
    score([inbox], store)
    (inbox / "a.jsonl").unlink()
    assert score([inbox], store).files_read == 0
    inbox.rmdir()
    with pytest.raises(InputError, match="no such file"):
        score([inbox], store)


def test_a_line_that_was_cut_is_set_aside_until_its_file_grows(inbox, store, tmp_path):
    whole = (inbox / "a.jsonl").read_text()
    (inbox / "a.jsonl").write_text(whole[:-20])
    assert score([inbox], store).counts.skipped == {"unreadable": 1}
    assert [(entry["file"], entry["line"]) for entry in reports(store)] == [
        (str(inbox / "a.jsonl"), 30)
    ]
    (inbox / "a.jsonl").write_text(whole)
    assert score([inbox], store).posts_scored == 1
    assert reports(store) == []
    score([inbox], tmp_path / "clean")
    assert_same_tables(store, tmp_path / "clean")


def test_a_file_that_is_set_aside_adds_no_post_and_is_tried_again(inbox, store):
    write_jsonl(inbox / "b.jsonl", ROWS[20:] + ["?"] * 101)
    (inbox / "c.csv").write_text("date,text\n03/04/2026,Marcus Bell won\n")
    first = score([inbox], store)
    assert first.counts.skipped == {"unreadable": 101, "file_set_aside": 28}
    assert len(read_table(store, "posts")) == first.posts_scored == 30
    assert len(first.counts.set_aside) == 2
    assert len(reports(store)) == 103
    write_jsonl(inbox / "b.jsonl", ROWS[20:])
    assert score([inbox], store, date_order="day-first").posts_scored == 19


def test_purged_posts_leave_their_days_and_stay_out(inbox, store, tmp_path):
    score([inbox], store, keep_text=True)
    unseen = ROWS[40] | {"id": "1467810369"}
    assert purge_posts(storage_path(store), [ROWS[7]["id"], unseen["id"]])[:2] == (1, 1)
    write_jsonl(inbox / "b.jsonl", [*ROWS[:40], unseen, *ROWS[41:]])
    assert score([inbox], store, keep_text=True).counts.skipped == {"purged": 2, "duplicate": 29}
    others = write_jsonl(tmp_path / "others.jsonl", ROWS[:7] + ROWS[8:40] + ROWS[41:])
    score([others], tmp_path / "clean", keep_text=True)
    assert_same_tables(store, tmp_path / "clean")


def test_rescoring_adds_a_target_and_keeps_all_else(inbox, store, tmp_path, tiny_bundle):
    (inbox / "b.csv").write_text("when,words,author\n03/04/2026 23:00,The ferry is late,gull\n")
    (tmp_path / "list.yaml").write_text(WATCHLIST)
    bundle = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    options = {"columns": {"text": "words", "time": "when"}, "date_order": "day-first"}
    options |= {"timezone": "Asia/Tokyo", "keep_columns": ["author"], "model": str(bundle)}
    score([inbox], store, **options)
    score([inbox], tmp_path / "clean", targets=str(tmp_path / "list.yaml"), **options)
    for folder in (store, tmp_path / "clean"):
        purge_posts(storage_path(folder), [ROWS[7]["id"]])
    shutil.rmtree(bundle)

    rescore(store, tmp_path / "new", targets=str(tmp_path / "list.yaml"))
    (tmp_path / "list.yaml").unlink()
    rescore(tmp_path / "new", tmp_path / "newer")

    assert_same_tables(tmp_path / "new", tmp_path / "clean")
    assert_same_tables(tmp_path / "newer", tmp_path / "clean")
    first = read_table(tmp_path / "new", "target_sentiment")[0]
    assert (first["date"], first["target"], first["target_type"]) == (
        "2026-04-04",
        "ferry",
        "topic",
    )


@pytest.mark.parametrize("name", ["default", "fast"])
def test_new_shipped_models_reach_a_store_only_on_request(
    name, inbox, store, tmp_path, tiny_bundle, monkeypatch
):
    score([SAMPLE / "posts.jsonl"], tmp_path / "clean", model=name)
    score([inbox], store, model=name)
    monkeypatch.setitem(locate.SHIPPED_BUNDLES, name, tiny_bundle)
    with monkeypatch.context() as patch:
        patch.setitem(SHIPPED_RECOGNISERS, "default", tmp_path / "another")
        write_jsonl(inbox / "b.jsonl", ROWS[30:])
        score([inbox], store, model=name)
        rescore(store, tmp_path / "same")
    rescore(store, tmp_path / "upgraded", model=name)
    assert_same_tables(store, tmp_path / "clean")
    assert_same_tables(tmp_path / "same", tmp_path / "clean")
    copy = tmp_path / "upgraded" / "models" / "bundle"
    assert manifest.verify_bundle(copy) == manifest.verify_bundle(tiny_bundle)


def test_a_store_of_the_fast_model_refuses_the_default_and_names_its_own(inbox, store):
    score([inbox], store, model="fast")
    with pytest.raises(InputError, match=r"another model setting\. Run with --model fast\."):
        score([inbox], store, model="default")


def test_fast_in_a_config_is_the_shipped_model_and_no_folder(tmp_path):
    (tmp_path / "night.yaml").write_text("model: fast")
    assert load_score_settings(tmp_path / "night.yaml", {}) == {"model": "fast"}


def test_the_nightly_config_finds_its_watchlist_from_anywhere(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    post = {"time": "2020-11-04T04:30Z", "text": "Biden, @JoeBiden and Joe Biden's dog"}
    settings = load_score_settings(ROOT / "configs" / "nightly.yaml", {})
    summary = score([write_jsonl(tmp_path / "a.jsonl", [post])], store, **settings)
    assert summary.days == ["2020-11-03"]
    assert [(row["target"], row["posts"], row["mentions"]) for row in summary.top_targets] == [
        ("Joe Biden", 1, 3)
    ]
