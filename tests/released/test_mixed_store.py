"""store-4-mixed is what format 4 made of inbox-4-mixed, with its faults. Never rewrite them.

Its rules doubled the three posts of a shifted export, and merged the two rows 0. A notice deleted
a tweet, and the rows 23, 26 and 31 and one with no id were purged. Every post has an audit label.
"""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tdsc.cli.running import run
from tdsc.maintenance.check import check_store
from tdsc.mentions import recognisers
from tdsc.storage import storage_path
from tests.in_process import all_content, read_table, score, texts_in, tweet_id, write_jsonl
from tests.released.test_formats import ruler
from tests.scoring.unscored import deliver, purge, rescore

RELEASED = Path(__file__).parent / "store-4-mixed"
INPUTS = sorted(RELEASED.with_name("inbox-4-mixed").iterdir())
ORIGINAL = tweet_id("2026-05-04T13:00:00Z", 1)


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = json.loads((RELEASED / "store.json").read_text())
    # Its ruler's files name the spaCy that wrote them.
    monkeypatch.setattr(recognisers, "fingerprint", lambda _: settings["recogniser_fingerprint"])
    ruler()
    return shutil.copytree(RELEASED, tmp_path / "old")


def posts_in(store):
    return [(x["post_id"], x["record_hash"], x["text"]) for x in read_table(store, "posts")]


def labels_counted(store, capsys):
    capsys.readouterr()
    assert run(["audit", str(store), "--json"]).status == 0
    [row] = json.loads(capsys.readouterr().out)
    return row["labels"]


def test_given_its_own_inputs_again_it_gains_no_post_and_no_purged_one(old, tmp_path, capsys):
    unseen = {"id_str": tweet_id("2026-05-01T12:00:00Z", 1), "text": "Secret, and never stored"}
    late = write_jsonl(tmp_path / "late.jsonl", [unseen | {"created_at": "2026-05-01T12:00:00Z"}])
    summary = deliver(old, *INPUTS, late, recogniser="spacy:ruler")
    assert (summary.posts_scored, summary.counts.skipped["purged"]) == (0, 8)
    assert posts_in(old) == posts_in(RELEASED)
    assert pq.read_table(old / "audits.parquet") == pq.read_table(RELEASED / "audits.parquet")
    assert labels_counted(old, capsys) == 13
    assert "Secret" not in all_content(old)
    assert check_store(storage_path(old)).faults == []

    # A rescore reads them under today's rules, and keeps the purges.
    assert rescore(old, tmp_path / "new", timezone="Asia/Tokyo").missing == 0
    doubled = [text for text in texts_in(RELEASED) if "spoke" in text]
    others = [text for text in texts_in(RELEASED) if text not in doubled]
    assert texts_in(tmp_path / "new") == sorted([*others, *set(doubled), "Marcus Bell lost"])
    assert "Secret" not in all_content(tmp_path / "new")


def test_a_label_follows_its_post_to_a_record_with_a_real_id(old, tmp_path, capsys):
    time = "2026-05-04T10:00:07Z"
    row = {"id": tweet_id(time, 1), "date": time, "text": "Marcus Bell won the vote"}
    options = {"model": str(old / "models" / "bundle"), "recogniser": "spacy:ruler"}
    assert score([write_jsonl(tmp_path / "a.jsonl", [row])], old, **options).posts_scored == 0
    assert row["id"] in [post["post_id"] for post in read_table(old, "posts")]
    assert labels_counted(old, capsys) == 13


def test_a_purge_finds_a_retweet_by_the_id_that_format_4_kept(old):
    assert purge(old, ORIGINAL).posts == 2


def test_format_3_kept_no_such_id_so_a_purge_says_what_it_cannot_know(tmp_path):
    old = shutil.copytree(RELEASED.with_name("store-3"), tmp_path / "old")
    assert purge(old, "sample-01").doubts.retweets == ["sample-21 (2026-05-05)"]
