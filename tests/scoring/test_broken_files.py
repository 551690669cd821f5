"""Files that are damaged, half written or too large put nothing wrong into a store."""

import bz2
import gzip
import json
import random
import shutil

import pytest

import tdsc
from tdsc.errors import InputError
from tdsc.records import MAX_MENTIONS
from tdsc.scoring.merge_into_store import Ingestion
from tests.in_process import (
    SAMPLE,
    all_content,
    assert_same_tables,
    read_posts,
    read_table,
    score,
    texts_in,
    write_jsonl,
)

POSTS = SAMPLE / "posts.jsonl"
ROWS = [json.loads(line) for line in POSTS.read_text().splitlines()]
SECRET = "Marcus Bell owes me a favour"


def test_nothing_is_stored_from_a_file_that_fails_its_checksum(tmp_path, store):
    packed = gzip.compress(POSTS.read_bytes(), compresslevel=0)
    (tmp_path / "a.jsonl.gz").write_bytes(packed.replace(b"Marcus", b"Mabcus", 1))
    summary = score([tmp_path / "a.jsonl.gz"], store)
    assert "CRC check failed" in summary.counts.set_aside[str(tmp_path / "a.jsonl.gz")]
    assert summary.counts.skipped == {"file_set_aside": 48, "unreadable": 1}
    assert read_table(store, "posts") == []
    (tmp_path / "a.jsonl.gz").write_bytes(packed)
    for folder in (store, tmp_path / "clean"):
        score([tmp_path / "a.jsonl.gz"], folder)
    assert_same_tables(store, tmp_path / "clean")


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2)])
def test_no_flipped_bit_gives_a_wrong_post(tmp_path, suffix, codec):
    packed, rng = codec.compress(POSTS.read_bytes()), random.Random(0)
    sound, path = read_posts(POSTS)[0], tmp_path / f"a.jsonl.{suffix}"
    for place in [*rng.sample(range(len(packed)), 60), *range(len(packed) - 30, len(packed))]:
        damaged = bytearray(packed)
        damaged[place] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        posts, counts = read_posts(path)
        assert counts.set_aside or posts == sound[: len(posts)], place


def stray_quotes(separator):
    """Return some texts, and a table of them in which a quote opens 21 rows before one closes."""
    texts = ['"Enough', *(f"post {n}" for n in range(20)), 'said Marcus Bell"']
    rows = [separator.join([str(n), "2026-05-04", text, "gull"]) for n, text in enumerate(texts)]
    return texts, "\n".join([separator.join(["id", "date", "text", "author"]), *rows, ""])


def test_stray_quotes_in_a_tsv_join_no_rows(tmp_path):
    texts, content = stray_quotes("\t")
    (tmp_path / "a.tsv").write_text(content + '99\t2026-05-04\t"two\nlines"\tgull\n')
    assert [post.text for post in read_posts(tmp_path / "a.tsv")[0]] == [*texts, "two\nlines"]


@pytest.mark.parametrize("separator", ",;|")
def test_rows_inside_quotes_set_any_other_table_aside(tmp_path, separator):
    (tmp_path / "a.csv").write_text(stray_quotes(separator)[1])
    [cause] = read_posts(tmp_path / "a.csv")[1].set_aside.values()
    assert cause.startswith("line 2: a quote runs on to line 23")


@pytest.mark.parametrize(
    ("header", "first", "last", "cut"),
    [
        ("date,author,text", "2026-05-04,gull,Rain", "2026-05-04,gull,Marcus Bell lied", 4),
        ("date,author,text", "", "2026-05-04,gull,Marcus Bell lied", 4),
        ("id,date,text", "1,2026-05-04,Rain", "2,2026-05-04,Marcus Bell lied", 4),
        ("text,date", "Rain,2026-05-04", "Marcus Bell lied,2026-05-04T23:30-04:00", 6),
        ("text,date,author", "Rain,2026-05-04,gull", "Marcus Bell lied,2026-05-04,tern", 4),
        ("text,date,id", "Rain,2026-05-04,11", "Marcus Bell lied,2026-05-04,12", 1),
        ("date,text,likes", "2026-05-04,Rain,5", "2026-05-04,Marcus Bell lied,120", 1),
        ("date,text", "2026-05-04,Rain", '2026-05-04,"Bell said ""no"" again"', 12),
    ],
)
def test_a_half_written_line_gives_way_to_the_whole(tmp_path, store, header, first, last, cut):
    whole, path = f"{header}\n{first}\n{last}", tmp_path / "a.csv"
    for content in (whole[:-cut], whole, f"{whole}\n"):
        path.write_text(content)
        score([path], store)
        assert len(read_table(store, "posts")) == (2 if first else 1)
    score([path], tmp_path / "clean")
    assert_same_tables(store, tmp_path / "clean")


@pytest.mark.parametrize("nights", [[["cut"], ["whole"]], [["whole"], ["cut"]], [["cut", "whole"]]])
def test_a_half_written_line_gives_way_to_the_whole_in_a_copy(tmp_path, store, nights):
    whole = "date,text\n2026-05-04,Rain\n2026-05-04,Marcus Bell lied\n"
    (tmp_path / "whole.csv").write_text(whole)
    (tmp_path / "cut.csv").write_text(whole[:-4])
    for names in nights:
        score([tmp_path / f"{name}.csv" for name in names], store, keep_text=True)
    assert texts_in(store) == ["Marcus Bell lied", "Rain"]


def test_a_half_written_line_goes_if_the_whole_one_is_broken(tmp_path, store):
    for text in ("Bell is a sec", "Bell is a secret friend, and a crook\n"):
        (tmp_path / "a.csv").write_text(f"date,text\n2026-05-04,Rain\n2026-05-04,{text}")
        score([tmp_path / "a.csv"], store, keep_text=True)
    assert texts_in(store) == ["Rain"]


def test_a_last_line_stays_when_its_file_is_overwritten_with_other_posts(tmp_path, store):
    for text in ("Bell won", "Bell lost at last"):
        (tmp_path / "a.csv").write_text(f"date,text\n2026-05-04,Rain\n2026-05-04,{text}")
        score([tmp_path / "a.csv"], store, keep_text=True)
    assert texts_in(store) == ["Bell lost at last", "Bell won", "Rain"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", f"id,date,text\n1,2026-05-04,Rain\n2,{SECRET},2026-05-04\n"),
        ("b.csv", f"id,date,text\n2,{SECRET},2026-05-04\n"),
        ("b.csv", f"id,date,text\n{SECRET},2026-05-04,2\n"),
        ("b.csv", "id,date,text\n贝尔owes我一个人情,2026-05-04,2\n"),
        ("b.csv", f"platform,date,text\n{SECRET},2026-05-04,2\n"),
        ("b.csv", f"2,2026-05-04,{SECRET}\n3,2026-05-04,Rain\n"),
        ("b.jsonl", json.dumps({SECRET: "2026-05-04"})),
        ("b.jsonl.gz", SECRET),
    ],
)
def test_a_text_in_the_wrong_place_is_nowhere_in_the_store(tmp_path, store, name, content):
    (tmp_path / name).write_text(content)
    score([write_jsonl(tmp_path / "a.jsonl", ROWS[:2]), tmp_path / name], store)
    assert "owes" not in all_content(store).lower()


@pytest.mark.parametrize(
    ("head", "line", "limit"),
    [
        pytest.param("", "ab," * 5_000_000, "over 100,000 characters", id="header"),
        pytest.param("date,text\n", "ab," * 5_000_000, "1,000,000 separators", id="row"),
    ],
)
def test_a_line_past_a_limit_ends_the_reading_of_its_file(tmp_path, head, line, limit):
    lines = gzip.compress(f"{line}\n".encode()) * 29
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(head.encode()) + lines)
    _, counts = read_posts(tmp_path / "a.csv.gz")
    assert limit in counts.set_aside[str(tmp_path / "a.csv.gz")]
    assert counts.posts_read == 1


def test_a_file_of_broken_records_is_not_read_to_its_end(tmp_path):
    _, counts = read_posts(write_jsonl(tmp_path / "a.jsonl", [[0] * 200_000] * 2))
    assert (counts.posts_read, len(counts.set_aside)) == (100_000, 1)


@pytest.mark.parametrize("text", ["@a " * 333_000, "Marcus Bell, " * (MAX_MENTIONS + 1)], ids=len)
def test_a_post_with_too_many_mentions_is_dropped_and_counted(tmp_path, store, text):
    (tmp_path / "list.yaml").write_text("targets: [{name: Marcus Bell}]")
    posts = write_jsonl(tmp_path / "a.jsonl", [ROWS[0] | {"text": text, "lang": "en"}, ROWS[1]])
    summary = score([posts], store, targets=str(tmp_path / "list.yaml"))
    assert (summary.posts_scored, summary.counts.skipped) == (1, {"too_long": 1})


def test_predict_refuses_too_many_mentions():
    with pytest.raises(InputError, match="over 10,000 mentions"):
        tdsc.load().predict(["@a " * (MAX_MENTIONS + 1)])


def test_a_run_that_loses_a_chunk_fails_and_stores_nothing(tmp_path, store, monkeypatch):
    score([write_jsonl(tmp_path / "a.jsonl", ROWS[:5])], store)
    before = shutil.copytree(store, tmp_path / "before")
    monkeypatch.setattr(Ingestion, "add", lambda self, counts, staged: self.counts.add(counts))
    with pytest.raises(RuntimeError, match="48 posts were read, 0 scored and 0 dropped"):
        score([POSTS], store)
    shutil.rmtree(store / "_work")  # the chunks, which wait for the next run
    assert all_content(store) == all_content(before)
