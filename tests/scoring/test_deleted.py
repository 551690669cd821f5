"""Deletion notices among the input, and what a purge leaves behind."""

import itertools

import pytest

from tdsc.errors import InputError
from tdsc.maintenance.purge import purge_posts
from tdsc.storage import storage_path
from tests.in_process import (
    all_content,
    assert_same_tables,
    read_table,
    rescore,
    score,
    texts_in,
    tweet_id,
    write_jsonl,
)

TEXT = "Marcus Bell owes me a favour"


def tweet(time, author, text, **more):
    user = {"id_str": author, "screen_name": "gull" if author == "11" else "tern"}
    return {"id_str": tweet_id(time), "created_at": time, "user": user, "text": text} | more


POST = tweet("2026-05-04T10:00:00Z", "11", TEXT)
OTHER = tweet("2026-05-04T11:00:00Z", "12", "Dana Whitfield was brilliant")
RETWEETS = [
    tweet("2026-05-09T10:00:00Z", "13", "RT @gull: Marcus Bell ow…", retweeted_status=POST),
    {"id": "5", "date": "2026-06-20", "author": "tern", "text": f"RT @gull: {TEXT}"},
]
NOTICE = {"delete": {"status": {"id_str": POST["id_str"], "user_id_str": "11"}}}
PARTS = [POST, OTHER], RETWEETS, [NOTICE]


@pytest.mark.parametrize(
    ("parts", "is_one_night"),
    [(PARTS, True), *((order, False) for order in itertools.permutations(PARTS))],
)
def test_a_notice_removes_its_post_and_the_retweets_in_any_order(
    tmp_path, store, parts, is_one_night
):
    for number, rows in enumerate([itertools.chain(*parts)] if is_one_night else parts):
        score([write_jsonl(tmp_path / f"{number}.jsonl", rows)], store, keep_text=True)
    assert texts_in(store) == [OTHER["text"]]
    assert "marcus" not in all_content(store).lower()


def test_the_summary_counts_what_a_notice_removes_or_keeps_out(tmp_path, store):
    score([write_jsonl(tmp_path / "a.jsonl", [POST, OTHER])], store)
    summary = score([write_jsonl(tmp_path / "b.jsonl", [*RETWEETS, NOTICE])], store)
    assert (summary.posts_removed, summary.counts.skipped) == (1, {"purged": 2})


def test_a_purge_leaves_no_hash_that_the_tables_had(tmp_path, store):
    score([write_jsonl(tmp_path / "a.jsonl", [POST, OTHER, *RETWEETS])], store)
    [row, *_] = read_table(store, "posts")
    assert purge_posts(storage_path(store), [POST["id_str"]]).posts == 3
    content = all_content(store)
    hashes = "author_key", "text_hash", "record_hash"
    assert [column for column in hashes if row[column] in content] == []


def test_jetstream_deletes_a_post(tmp_path, store):
    def event(key, **commit):
        place = {"collection": "app.bsky.feed.post", "rkey": key}
        return {"did": "did:plc:x", "kind": "commit", "commit": place | commit}

    posts = [
        event(key, record={"text": key, "createdAt": "2026-05-04T10:00Z"}) for key in ("a", "b")
    ]
    rows = [*posts, event("a", operation="delete")]
    score([write_jsonl(tmp_path / "a.jsonl", rows)], store, keep_text=True)
    assert texts_in(store) == ["b"]


def test_a_notice_deletes_nothing_of_another_platform_or_from_a_file_set_aside(tmp_path, store):
    toot = POST | {"platform": "mastodon"}
    second_notice = {"delete": {"status": {"id_str": OTHER["id_str"]}}}
    good = write_jsonl(tmp_path / "a.jsonl", [toot, OTHER, NOTICE])
    score([good, write_jsonl(tmp_path / "b.jsonl", [second_notice, "?"])], store)
    assert len(read_table(store, "posts")) == 2


def test_an_archive_keeps_deleted_posts_until_it_is_rescored_without(tmp_path, store):
    score([write_jsonl(tmp_path / "a.jsonl", [POST, OTHER])], store, keep_deleted=True)
    notices = write_jsonl(tmp_path / "b.jsonl", [NOTICE])
    score([notices], store)
    assert len(read_table(store, "posts")) == 2
    with pytest.raises(InputError, match="`keep_deleted: true`"):
        score([notices], store, keep_deleted=False)
    assert rescore(store, tmp_path / "new", keep_deleted=False).missing == 0
    score([write_jsonl(tmp_path / "c.jsonl", [OTHER])], tmp_path / "clean")
    assert_same_tables(tmp_path / "new", tmp_path / "clean")
