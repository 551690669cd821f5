"""A merge gives the same store and the same counts in any number of parts."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tdsc.identity.by_id import MOST_RECORDS_OF_AN_ID
from tdsc.identity.purge_list import Purges
from tdsc.maintenance.check import check_store
from tdsc.records import LABELS, Post
from tdsc.storage import storage_path
from tdsc.store.merging import update
from tdsc.store.merging.already_scored import ScoredRecords
from tdsc.store.merging.day_files import as_piece, join_pieces
from tdsc.store.merging.hashed_records import posts_table, records_of
from tdsc.store.merging.staging import stage
from tdsc.store.reader import Damaged
from tdsc.store.writer import open_or_create_store

EVENING = datetime(2026, 5, 4, 22, 0, 7, tzinfo=UTC)
THREAD = "1467810369999000"


def tweet(number, version=0):
    return f"1467810369{number:04}{version}1"


def careless_record(rng):
    """Return a record of one of 60 posts, which may be cut, edited, mistimed or without its id."""
    number = rng.randrange(60)
    post_id, edits, originals = tweet(number), [], []
    time, offset = EVENING + timedelta(minutes=37 * (number % 7)), -240
    text = f"post {number % 40} in full"
    author = rng.choices([f"author {number % 9}", "", "renamed"], [8, 2, 1])[0]
    if number % 10 == 9:
        text, originals = f"RT @gull: post {number - 1} in full", [tweet(number - 1)]
    if rng.random() < 0.2:
        text = text[:-5]
    if rng.random() < 0.2:
        time, offset = time + timedelta(minutes=offset), None
    kind = rng.choices(["whole", "edit", "edit alone", "row number"], [6, 1, 1, 4])[0]
    if kind == "edit":
        text, edits = f"{text}, edited", [tweet(number, 1)]
    elif kind == "edit alone":
        text, post_id = f"{text}, edited", tweet(number, 1)
    elif kind == "row number":
        post_id = str(rng.randrange(6))
    party = rng.choice([None, "Harbor"])
    written = {"utc_offset": offset, "time_precision": "second", "original_ids": originals}
    return Post(
        post_id, time, f"{time:%F}", author, text, bool(originals), [party], edits, **written
    )


def thread(size):
    """Return posts under one id, which are one post unless they are too many for that."""
    day = f"{EVENING:%F}"
    return [
        Post(THREAD, EVENING, day, "gull", f"reply {n}", False, [None], []) for n in range(size)
    ]


def mentions_in(text):
    """Return up to three mentions that depend only on the text, or None for too many."""
    rng = random.Random(text)
    if rng.random() < 0.05:
        return None
    found = []
    for start in range(rng.randrange(4)):
        label = rng.randrange(3)
        shares = [0.5 + 0.25 * (index == label) - 0.375 * (index != label) for index in range(3)]
        target, kind = rng.choice("abcde"), rng.choice(["person", "place"])
        found.append((target, kind, target, start, start + 1, LABELS[label], *shares))
    return found


def merge_night(folder, settings, posts, purged_ids):
    """Merge posts that come in three files, and return the outcome of each day and the doubts."""
    with open_or_create_store(storage_path(folder), settings, {}, None, bytes(32)) as writer:
        merge, scored = update.Update(writer, map), ScoredRecords(writer.store, [])
        merge.purge(Purges.of_ids((None, post_id) for post_id in purged_ids))
        for number in range(3):
            chunk, name = posts[number::3], f"{number}.jsonl"
            records = records_of(writer.store, posts_table(chunk, [name] * len(chunk)))
            days, hashes = records["day"].to_pylist(), records["record_hash"].to_pylist()
            claim = scored.claim(name, days, hashes)
            texts = [post.text for post, is_new in zip(chunk, claim.is_new, strict=True) if is_new]
            merge.add(stage(writer.store, records, claim, map(mentions_in, texts)))
        outcomes = merge.merge()
        writer.commit.finish()
    for outcome in outcomes.values():
        outcome.removed.sort()
        outcome.forgotten.sort()
    return {day: replace(outcome, verdicts=[]) for day, outcome in outcomes.items()}, merge.doubts


def nights_of(seed):
    rng = random.Random(seed)
    first, second = ([careless_record(rng) for _ in range(120)] for _ in range(2))
    purged = [tweet(number, rng.randrange(2)) for number in rng.sample(range(60), 8)]
    replies = thread(rng.choice([5, MOST_RECORDS_OF_AN_ID + 20]))
    return [(first + replies, []), (second + first[:20], purged)]


def rows_by_file(folder):
    files = {file.relative_to(folder): pq.ParquetFile(file) for file in folder.rglob("*.parquet")}
    return {name: file.read().to_pylist() for name, file in files.items()}


def assert_same_files(folder, other):
    files, others = rows_by_file(folder), rows_by_file(other)
    assert files.keys() == others.keys()
    for name, rows in files.items():
        if name.stem == "purged":  # which lists posts in the order in which they were found
            assert sorted(map(str, others[name])) == sorted(map(str, rows))
        elif "target_sentiment" in name.parts:
            assert others[name] == list(map(pytest.approx, rows)), name
        else:
            assert others[name] == rows, name


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]
)
def test_any_number_of_parts_gives_the_same_store(tmp_path, store_settings, monkeypatch, seed):
    whole, split = tmp_path / "whole", tmp_path / "split"
    outcomes = [merge_night(whole, store_settings, *night) for night in nights_of(seed)]
    monkeypatch.setattr(update, "POSTS_OF_A_LARGE_DAY", [130, 80, 40, 15][seed % 4])
    assert [merge_night(split, store_settings, *night) for night in nights_of(seed)] == outcomes
    assert_same_files(whole, split)
    assert max(pq.ParquetFile(file).num_row_groups for file in split.glob("posts/*/*")) > 1
    assert check_store(storage_path(split)).faults == []


def test_a_damaged_day_is_noticed_when_its_tasks_read_it_in_parts(
    store, store_settings, monkeypatch
):
    merge_night(store, store_settings, thread(120), [])
    [records] = store.glob("records/*")
    records.write_bytes(records.read_bytes().replace(b"PAR1", b"PAR2", 1))
    monkeypatch.setattr(update, "POSTS_OF_A_LARGE_DAY", 50)
    with pytest.raises(Damaged, match="records"):
        merge_night(store, store_settings, thread(1), [])


@pytest.mark.parametrize("seed", range(3))
def test_joined_pieces_are_one_parquet_file_to_pyarrow_and_duckdb(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("tdsc.store.merging.day_files.ROWS_IN_A_ROW_GROUP", 100)
    rng = random.Random(seed)
    rows = [
        {
            "post_id": rng.randbytes(20).hex(),
            "edit_ids": [str(edit) for edit in range(rng.randrange(3))],
            "platform": rng.choice(["twitter", None]),
            **{f"share_{number}": rng.random() for number in range(15)},
        }
        for _ in range(2000)
    ]
    table = pa.Table.from_pylist(rows)
    cuts = sorted(rng.sample(range(1, len(rows)), 3))
    spans = zip([0, *cuts], [*cuts, len(rows)], strict=True)
    join_pieces((as_piece(table[start:end]) for start, end in spans), target := BytesIO())
    (file := tmp_path / "joined.parquet").write_bytes(target.getvalue())
    assert pq.read_table(file).to_pylist() == rows
    assert duckdb.read_parquet(str(file)).to_arrow_table().to_pylist() == rows
