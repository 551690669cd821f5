"""From a file to posts, as a run reads it."""

import gzip
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from tdsc.errors import InputError
from tdsc.posts.chunks import CHUNK_RECORDS, read_chunks
from tdsc.posts.fields import Reading
from tdsc.posts.sources import check_sources
from tdsc.posts.tally import Tally
from tdsc.records import MAX_TEXT_LENGTH, Post
from tests.in_process import write_jsonl

ROW = {
    "id": 1243239428241448961,
    "created_at": "2020-11-03T23:30:00-05:00",
    "author": "@Gull",
    "text": 'Nora May said "no",\nagain',
}
POST = Post(
    post_id="1243239428241448961",
    created_at=datetime(2020, 11, 4, 4, 30, tzinfo=UTC),
    day="2020-11-04",
    author="gull",
    text=ROW["text"],
    is_retweet=False,
    kept=[],
)


def read(path, columns=None, zone="UTC", **options):
    [source] = check_sources([path], Reading(columns or {}, ZoneInfo(zone), **options))
    posts, total = [], Tally()
    for chunk in read_chunks(source):
        posts += chunk.posts
        total.add(chunk.tally)
    return posts, total


@pytest.fixture
def read_csv(tmp_path):
    def read_text(content, **options):
        (tmp_path / "a.csv").write_text(content)
        return read(tmp_path / "a.csv", **options)

    return read_text


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "parquet"])
def test_every_format_gives_the_same_post_and_an_exact_id(tmp_path, suffix, gzipped):
    frame = pd.DataFrame([ROW, ROW]).assign(id=pd.array([ROW["id"], None], dtype="Int64"))
    path = tmp_path / f"a.{suffix}"
    if suffix == "jsonl":
        write_jsonl(path, [ROW, ROW | {"id": None}])
    elif suffix == "parquet":
        frame.to_parquet(path)
    else:
        frame.to_csv(path, sep="," if suffix == "csv" else "\t")
    if gzipped:
        content, path = gzip.compress(path.read_bytes()), tmp_path / f"a.{suffix}.gz"
        path.write_bytes(content)
    (first, second), _ = read(path)
    assert first == POST
    assert second.post_id.startswith("derived-")


def test_the_time_zone_decides_the_day(tmp_path):
    [post], _ = read(write_jsonl(tmp_path / "a.jsonl", [ROW]), zone="America/New_York")
    assert (post.day, post.created_at) == ("2020-11-03", POST.created_at)


def test_a_day_with_no_time_stays_that_day_in_any_zone(read_csv):
    [post], _ = read_csv("date,text\n2020-11-03,hi\n", zone="America/New_York")
    assert post.day == "2020-11-03"


def test_a_date_and_a_time_column_are_joined(read_csv):
    [post], _ = read_csv("Date;Time;Tweet\n04.11.2020;04:30;hi\n")
    assert post.created_at == POST.created_at


def test_every_dropped_post_is_counted_with_its_line(tmp_path):
    rows = [
        ROW | {"text": " "},
        ROW | {"text": None},
        ROW | {"created_at": "soon"},
        ROW | {"created_at": None},
        {"errors": [{"title": "Rate limit"}]},
        ROW | {"text": "x" * (MAX_TEXT_LENGTH + 1)},
        "just words",
        ROW,
    ]
    posts, tally = read(write_jsonl(tmp_path / "a.jsonl", rows))
    assert (posts, tally.posts_read) == ([POST], 8)
    once = dict.fromkeys(["bad_time", "no_time", "no_text", "too_long", "unreadable"], 1)
    assert tally.skipped == {"empty_text": 2, **once}
    assert [line for _, line, _ in tally.problems] == [1, 2, 3, 4, 5, 6, 7]


def test_ids_that_lost_digits_do_not_merge_posts(read_csv):
    posts, tally = read_csv("Id,date,text\n6.29697E+17,2020-11-03,a\n6.29697E+17,2020-11-03,b\n")
    assert len({post.post_id for post in posts}) == 2
    assert tally.mangled_id_columns == {"Id"}


def test_half_an_emoji_keeps_the_offsets(tmp_path):
    [post], _ = read(write_jsonl(tmp_path / "a.jsonl", [ROW | {"text": "a\ud83c b"}]))
    assert post.text == "a\ufffd b"


def test_retweets_are_marked(tmp_path):
    changes = [{"text": "RT @a: b"}, {"retweeted_status": {}}, {"is_retweet": "TRUE"}, {}]
    posts, _ = read(write_jsonl(tmp_path / "a.jsonl", [ROW | change for change in changes]))
    assert [post.is_retweet for post in posts] == [True, True, True, False]


def test_one_late_date_settles_the_order_of_a_whole_file(read_csv):
    doubtful = "date,text\n" + "03/04/2020,a\n" * 300
    assert read_csv(doubtful + "25/04/2020,b\n")[0][0].day == "2020-04-03"
    assert read_csv(doubtful, date_order="month-first")[0][0].day == "2020-03-04"
    with pytest.raises(InputError, match=r"line 2: 03/04/2020 .*--date-order"):
        read_csv(doubtful)


def test_unusual_columns_are_named_by_flags(read_csv):
    content = "when,words,party\n2020-11-03,hi,Harbor\n"
    with pytest.raises(InputError, match=r"among when, words, party.*--text-column"):
        read_csv(content)
    columns = {"text": "Words", "time": "when"}
    [post], _ = read_csv(content, columns=columns, keep_columns=("party",))
    assert (post.text, post.kept) == ("hi", ["Harbor"])
    with pytest.raises(InputError, match="no column 'who'"):
        read_csv(content, columns=columns | {"author": "who"})
    with pytest.raises(InputError, match="no column 'region'"):
        read_csv(content, columns=columns, keep_columns=("region",))


def test_a_long_file_comes_in_chunks_that_add_up(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [ROW] * (2 * CHUNK_RECORDS + 5))
    [source] = check_sources([path], Reading({}, ZoneInfo("UTC")))
    chunks = list(read_chunks(source))
    assert [len(chunk.posts) for chunk in chunks] == [CHUNK_RECORDS, CHUNK_RECORDS, 5]
    assert sum(chunk.tally.bytes_read for chunk in chunks) == path.stat().st_size


def test_a_month_of_congress_is_read_as_pandas_reads_it(data):
    path = min((data / "posts" / "congress-2020").glob("*.gz"))
    frame = pd.read_csv(path, sep="|", dtype=str, keep_default_na=False)
    posts, _ = read(path)
    assert [(p.post_id, p.author, p.text) for p in posts] == list(
        frame[["id", "user", "text"]].itertuples(index=False, name=None)
    )
