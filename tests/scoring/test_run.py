import json
import random
import shutil
from dataclasses import astuple

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

import tdsc
from tdsc.errors import InputError
from tdsc.store.tables import TABLES
from tests.in_process import (
    CASES,
    ROOT,
    SAMPLE,
    assert_same_tables,
    copies_of_the_sample,
    read_table,
    score,
    write_jsonl,
)

POSTS = SAMPLE / "posts.jsonl"
ROWS = [json.loads(line) for line in POSTS.read_text().splitlines()]


@pytest.fixture(scope="module")
def sample_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    score([POSTS], folder)
    return folder


def test_the_store_has_every_post_and_the_mentions_that_the_api_gives(sample_store):
    assert [row["post_id"] for row in read_table(sample_store, "posts")] == [r["id"] for r in ROWS]
    predicted = tdsc.load("fast").predict([row["text"] for row in ROWS])
    expected = [
        (row["id"], *astuple(mention)[:4], pytest.approx(mention.p_positive, abs=1e-4))
        for row, mentions in zip(ROWS, predicted, strict=True)
        for mention in mentions
    ]
    columns = "post_id", "mention", "start", "end", "target", "p_positive"
    assert len(expected) > 40
    assert [
        tuple(map(row.get, columns)) for row in read_table(sample_store, "mentions")
    ] == expected


@pytest.mark.parametrize("rows", [ROWS, [], [ROWS[0]]], ids=["sample", "no post", "no target"])
def test_pandas_duckdb_and_pyarrow_open_the_tables_as_they_are(tmp_path, rows):
    summary = score([write_jsonl(tmp_path / "a.jsonl", rows)], tmp_path / "store")
    sizes = {}
    for table in TABLES:
        folder = tmp_path / "store" / table
        frame = pd.read_parquet(folder)
        assert frame.columns[-1] == "date"
        assert duckdb.sql(f"from '{folder}/*/*.parquet'").df().shape == frame.shape
        assert pq.read_table(folder).shape == frame.shape
        sizes[table] = len(frame)
    assert (sizes["posts"], sizes["mentions"]) == (len(rows), summary.mentions)


@pytest.mark.parametrize("seed", range(2))
def test_the_tables_do_not_depend_on_order_repeats_or_runs(tmp_path, seed):
    rng, whole = random.Random(seed), copies_of_the_sample(1)  # with trusted ids
    cut_short = [row | {"text": row["text"][:20]} for row in rng.sample(whole, 10)]
    rows = whole + rng.choices(whole, k=20) + cut_short
    rng.shuffle(rows)
    for night in range(3):
        summary = score([write_jsonl(tmp_path / "a.jsonl", rows[night::3])], tmp_path / "store")
        assert (
            summary.counts.posts_read == 26 == summary.posts_scored + summary.counts.skipped.total()
        )
    score([write_jsonl(tmp_path / "whole.jsonl", whole)], tmp_path / "whole")
    assert_same_tables(tmp_path / "store", tmp_path / "whole")


def test_a_copy_of_a_file_counts_as_duplicates_and_touches_no_table(sample_store, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    written = {path: path.stat().st_mtime_ns for path in store.rglob("*.parquet")}
    summary = score([shutil.copy(POSTS, tmp_path)], store)
    assert (summary.posts_scored, summary.counts.skipped) == (0, {"duplicate": len(ROWS)})
    assert {path: path.stat().st_mtime_ns for path in store.rglob("*.parquet")} == written


def test_texts_and_authors_are_stored_only_on_request(sample_store, tmp_path):
    everything = str([read_table(sample_store, table) for table in TABLES])
    assert not [row for row in ROWS if row["author"] in everything or row["text"] in everything]
    score([POSTS], tmp_path, keep_text=True, keep_columns=["author"])
    kept = [(row["author"], row["text"]) for row in read_table(tmp_path, "posts")]
    assert kept == [(row["author"], row["text"]) for row in ROWS]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"timezone": "america/new_york"}, "--timezone UTC"),
        ({"keep_text": True}, "no --keep-text"),
        ({"targets": str(CASES / "watchlist.yaml")}, "no --targets"),
        ({"languages": []}, "--language en"),
        ({"keep_columns": ["author"]}, "no --keep-column"),
    ],
)
def test_a_store_refuses_other_settings(sample_store, options, remedy):
    with pytest.raises(InputError, match=f"Run with {remedy}.*tdsc rescore"):
        score([POSTS], sample_store, **options)


def test_the_query_in_the_docs_splits_a_target_by_party(tmp_path):
    query = (ROOT / "docs/operator/store.md").read_text().split('"""')[-2]
    query = query.replace("is_retweet", "party").replace("dana whitfield", "Donald Trump")
    texts = {"D": "Trump is a disgrace", "R": "Thank you @realDonaldTrump, great work"}
    rows = ({"date": "2020-11-03", "text": text, "party": party} for party, text in texts.items())
    options = {"targets": str(ROOT / "configs/watchlists/us-2020.yaml"), "keep_columns": ["party"]}
    score([write_jsonl(tmp_path / "a.jsonl", rows)], tmp_path / "store", **options)
    result = duckdb.sql(query.replace("build/demo", str(tmp_path / "store"))).fetchall()
    assert {party: (posts, net > 0) for party, posts, net in result} == {
        "D": (1, False),
        "R": (1, True),
    }


def test_a_store_refuses_another_model(sample_store, tiny_bundle):
    with pytest.raises(InputError, match="another model"):
        score([POSTS], sample_store, model=str(tiny_bundle))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timezone": "Mars"}, "no such time zone"),
        ({"targets": "nowhere"}, "no such file"),
        ({"keep_columns": ["region"]}, "no column 'region'"),
        ({"columns": {"author": "who"}}, "no column 'who'"),
        ({"model": "nowhere"}, "no such bundle"),
        ({"keep_columns": ["Date"]}, "the store has such a column"),
        ({"recogniser": "spacy:none"}, "not a spaCy pipeline"),
    ],
)
def test_a_wrong_request_writes_nothing(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        score([POSTS], tmp_path / "store", **options)
    assert not (tmp_path / "store").exists()
