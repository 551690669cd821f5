"""The files that `tdsc purge --ids` takes."""

import gzip
import json

import openpyxl
import pytest

from tdsc.errors import InputError
from tdsc.readers.deletion_notices import read_deletions
from tdsc.storage import storage_path
from tests.readers.exports import write_archive

A, B = "1243239428241448961", "1243239428241448962"
POST = {"id": "7", "created_at": "2020-11-03", "text": "not to be purged"}


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read_text(name, content):
        (tmp_path / name).write_text(content)
        return read_deletions(storage_path(tmp_path / name))

    return read_text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{A}\n{B}"),
        ("a.csv", f'\ufeff"{A}"\r\n\r\n \'{B}\r\n'),
        ("a.csv", f'="{A}"\nhttps://x.com/gull/status/{B}?s=20\n'),
        ("a.csv", f"URL\n{A}\n{B}\n"),
        ("ids", f"{A}, {B}\n"),
        ("a.csv", f"Deleted in May\nReason;Tweet ID\nspam;{A}\n;\nasked;{B}\n"),
        ("a.txt", f"id\n{A}\n{B}\n"),
        ("a.csv", f"id,message\n{A},not found\n{B},deleted by its author\n"),
        ("a.csv", f"id,date,text,error\n{A},2020-11-03,one,\n{B},2020-11-03,two,gone\n"),
        ("a.tsv", f'id\tnote\n{A}\t"asked\n{B}\tsaid so"\n'),
        ("a.jsonl", jsonl({"id": A, "message": "not found"}, {"id": B, "message": "deleted"})),
        pytest.param("a.txt", f"{A}, " * 10_000 + B, id="one long line"),
        ("a.json", f'["{A}", {B}]'),
        ("a.json", json.dumps([A, B], indent=2)),
        ("a.jsonl", jsonl({"id": A, "action": "delete"}, {"post_id": int(B)})),
        ("a.jsonl", jsonl({"data": {"delete": {"tweet": {"id": A}}}}, {"data": [POST]}, {"id": B})),
        (
            "a.txt",
            jsonl(*({"delete": {"status": {"id": 1.2e18, "id_str": key}}} for key in (A, B))),
        ),
        (
            "a.jsonl",
            jsonl(
                POST, {"id": A}, {"id": "8", "action": "delete", "reason": "scrub_geo"}, {"id": B}
            ),
        ),
    ],
)
def test_every_spelling_of_a_list_gives_its_ids_and_no_others(read, name, content):
    deletions = read(name, content)
    ids = deletions.ids | {post_id for _, post_id in deletions.notices}
    assert (ids, deletions.broken) == ({A, B}, [])


def test_only_a_deleted_post_counts_in_a_bluesky_stream(read):
    events = (
        {"did": "did:x", "kind": "commit", "commit": {"operation": "delete", "rkey": "3k"} | kind}
        for kind in ({"collection": "app.bsky.feed.post"}, {"collection": "app.bsky.feed.like"})
    )
    assert read("a.jsonl", jsonl(*events)).notices == {
        ("bluesky", "at://did:x/app.bsky.feed.post/3k")
    }


@pytest.mark.parametrize(
    "content", [f"{A}\n1.24324E+18\n", f"{A}\n1,24324E+18\n", f'{{"id": {A}}}\n{{"id']
)
def test_a_broken_line_is_named_beside_the_good_ones(read, content):
    deletions = read("a.txt", content)
    assert (deletions.ids, [row.line for row in deletions.broken]) == ({A}, [2])


@pytest.mark.parametrize("content", [f"{A},5\n{B},6\n", f"user_id\n{A}\n", '{"likes": 5}\n'])
def test_no_id_is_guessed(read, content):
    with pytest.raises(InputError, match="line 1: not an id"):
        read("a.txt", content)


def test_a_bluesky_link_counts_only_if_it_names_the_account_by_its_id(read):
    links = (f"https://bsky.app/profile/{name}/post/3k\n" for name in ("did:plc:x", "gull.example"))
    deletions = read("a.txt", "".join(links))
    assert (deletions.ids, len(deletions.broken)) == ({"at://did:plc:x/app.bsky.feed.post/3k"}, 1)


def test_whole_posts_alone_are_refused_unless_they_are_a_platforms_stream(read):
    with pytest.raises(InputError, match="whole posts, and no deletion notice"):
        read("a.jsonl", jsonl(POST))
    quiet_night = read("a.jsonl", jsonl({"data": POST}, POST | {"id_str": A}))
    assert (quiet_night.ids, quiet_night.notices, quiet_night.posts) == (set(), set(), 2)


def test_a_list_that_fails_its_checksum_purges_nothing(tmp_path):
    packed = gzip.compress(f"id\n{A}\n{B}\n".encode(), compresslevel=0)
    (tmp_path / "a.csv.gz").write_bytes(packed.replace(B.encode(), B[::-1].encode()))
    with pytest.raises(InputError, match=r"damaged.*Nothing is purged"):
        read_deletions(storage_path(tmp_path / "a.csv.gz"))


def test_an_x_archive_purges_only_its_deleted_tweets(tmp_path):
    tweets = [[{"tweet": POST | {"id_str": key}}] for key in (A, B)]
    path = write_archive(tmp_path / "a.zip", tweets=tweets[0], deleted_tweets=tweets[1])
    found = read_deletions(storage_path(path))
    assert (found.ids, found.notices, found.posts) == (set(), {("twitter", B)}, 1)


def test_a_workbook_needs_a_header_over_its_ids(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active["A2"], book.active["A3"] = A, "https://t.me/c/1500/3"
    book.save(path)
    with pytest.raises(InputError, match="Put the header `id`"):
        read_deletions(storage_path(path))
    book.active["A1"] = "Tweet ID"
    book.save(path)
    assert read_deletions(storage_path(path)).ids == {A, "c/1500/3"}
