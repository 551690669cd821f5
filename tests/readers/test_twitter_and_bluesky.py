"""One invented post in each of the wrappings of Twitter and Bluesky, and posts' languages."""

import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from tests.in_process import read_posts, write_jsonl

TIME = datetime(2022, 11, 8, 23, 58, tzinfo=UTC)
ISO, V1_TIME = "2022-11-08T23:58:00.000Z", "Tue Nov 08 23:58:00 +0000 2022"


def snowflake(seconds_later):
    """Return the id of a tweet that was posted so many seconds after `TIME`."""
    return str((int(TIME.timestamp() + seconds_later) * 1000 + 400 - 1288834974657) << 22 | 7)


ID, EDIT, LAST_EDIT = snowflake(0), snowflake(60), snowflake(300)
TEXT, CUT = "Nora May &amp; the whole of her speech", "Nora May &amp; the…"
URI = "at://did:plc:gull/app.bsky.feed.post/3k"

V1 = {"created_at": V1_TIME, "id": float(ID), "id_str": ID, "user": {"id_str": "9"}, "text": CUT}
V2 = {"created_at": ISO, "id": ID, "author_id": "9", "text": TEXT}
SNSCRAPE = {"date": ISO, "id": int(ID), "user": {"username": "gull", "id": 9}, "content": TEXT}
RECORD = {"createdAt": ISO, "text": TEXT}
VIEW = {"uri": URI, "author": {"did": "did:plc:gull"}, "record": RECORD, "indexedAt": ISO}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k", "rev": "3a"}
EVENT = {"did": "did:plc:gull", "kind": "commit", "commit": COMMIT | {"record": RECORD}}
OTHER = {"id": "5", "text": "Somebody else's much longer words", "created_at": ISO}

TWEETS = {
    "v1 extended": V1 | {"extended_tweet": {"full_text": TEXT}},
    "v1 quote": V1 | {"full_text": TEXT, "quoted_status": OTHER},
    "v1 search": {"statuses": [V1 | {"full_text": TEXT}]},
    "archive": {"tweet": V1 | {"full_text": TEXT}},
    "v2 page": {"data": [V2], "includes": {"tweets": [OTHER]}, "errors": [{"title": "Not Found"}]},
    "v2 stream": {"data": V2, "matching_rules": []},
    "v2 default fields": {"data": {"id": ID, "text": TEXT, "author_id": "9"}},
    "v2 long form": V2 | {"text": CUT, "note_tweet": {"text": TEXT}},
    "v2 quote": V2 | {"referenced_tweets": [OTHER | {"type": "quoted"}]},
    "snscrape": SNSCRAPE | {"renderedContent": CUT, "retweetedTweet": None},
    "own table": V2 | {"error": None, "data": {"likes": 3}},
}
ORIGINAL = {"type": "retweeted", "id": "5"}
RETWEETS = {
    "v1": V1 | {"retweeted_status": {"id": 5, "text": CUT, "extended_tweet": {"full_text": TEXT}}},
    "v2 page": {
        "data": [V2 | {"text": CUT, "referenced_tweets": [dict(ORIGINAL)]}],
        "includes": {"tweets": [OTHER | {"note_tweet": {"text": TEXT}}]},
    },
    "v2 flattened": V2 | {"text": CUT, "referenced_tweets": [ORIGINAL | {"text": TEXT}]},
    "v2 with no original": V2 | {"referenced_tweets": [ORIGINAL]},
    "twarc-csv": V2 | {"referenced_tweets.retweeted.id": "5"},
    "snscrape": SNSCRAPE | {"content": CUT, "retweetedTweet": {"rawContent": TEXT}},
}
NOTICES = [
    {"delete": {"status": {"id_str": ID}}},
    {"limit": {"track": 12}},
    {"errors": [{"title": "operational-disconnect"}]},
    {"title": "ConnectionException", "detail": "Too many", "type": "about:blank"},
    {"code": 88, "message": "Rate limit exceeded"},
    {"error": "InvalidRequest", "message": "No such actor"},
    {"meta": {"result_count": 0}},
    {"data": {"delete": {"tweet": {"id": ID}}}},
    {"id": ID, "action": "delete", "created_at": ISO},
    EVENT | {"commit": COMMIT | {"operation": "delete"}},
    EVENT | {"commit": EVENT["commit"] | {"collection": "app.bsky.feed.like"}},
    {"did": "did:plc:gull", "kind": "identity", "identity": {}},
]


@pytest.fixture
def read(tmp_path):
    return lambda *rows, **options: read_posts(write_jsonl(tmp_path / "a.jsonl", rows), **options)


def essentials(post):
    return post.post_id, post.created_at, post.author, post.text, post.is_retweet


@pytest.mark.parametrize("name", TWEETS)
def test_a_tweet_has_its_own_whole_text(read, name):
    assert list(map(essentials, read(TWEETS[name])[0])) == [(ID, TIME, "9", TEXT, False)]


@pytest.mark.parametrize("name", RETWEETS)
def test_a_retweet_has_the_text_of_its_original(read, name):
    assert list(map(essentials, read(RETWEETS[name])[0])) == [(ID, TIME, "9", TEXT, True)]


def test_a_flattened_table_reads_as_its_json_does(tmp_path, read):
    rows = [TWEETS["v1 extended"], RETWEETS["v1"]]
    pd.json_normalize(rows).to_csv(tmp_path / "a.csv")
    assert read_posts(tmp_path / "a.csv")[0] == read(*rows)[0]


@pytest.mark.parametrize(
    "record",
    [
        EVENT,
        VIEW,
        {"posts": [VIEW]},
        {"feed": [{"post": VIEW, "reply": {"parent": VIEW}}]},
        {"thread": {"post": VIEW, "replies": [{"uri": "x", "notFound": True}]}},
        VIEW | {"record": RECORD | {"createdAt": "0000-10-14T15:06:10Z"}},
        VIEW | {"record": RECORD | {"createdAt": "2090-10-14T15:06:10Z"}},
    ],
)
def test_a_bluesky_post_is_the_same_from_every_source(read, record):
    assert list(map(essentials, read(record)[0])) == [(URI, TIME, "did:plc:gull", TEXT, False)]


def test_notices_are_not_posts_and_not_faults(read):
    posts, counts = read(*NOTICES)
    assert (posts, counts.posts_read, counts.notices) == ([], 0, len(NOTICES))
    assert not counts.set_aside


@pytest.mark.parametrize(
    "history",
    [
        {"edit_history_tweet_ids": [ID, EDIT, LAST_EDIT]},
        {"edit_history_tweet_ids": json.dumps([ID, EDIT, LAST_EDIT])},
        {"edit_history": {"edit_tweet_ids": [ID, EDIT, LAST_EDIT]}},
        {"edit_info": {"edit": {"editControlInitial": {"editTweetIds": [ID, EDIT, LAST_EDIT]}}}},
    ],
)
def test_an_edit_after_midnight_has_the_id_and_day_of_its_first_version(read, history):
    edit = V2 | history | {"id": LAST_EDIT, "created_at": "2022-11-09T00:03:00Z"}
    posts, _ = read(V2 | history, edit, V2 | history | {"id": "5"})
    assert [(post.post_id, post.created_at, post.day, post.edit_ids) for post in posts] == [
        (ID, TIME, "2022-11-08", []),
        (ID, TIME, "2022-11-08", [EDIT, LAST_EDIT]),
        ("5", TIME, "2022-11-08", []),
    ]


def test_a_bluesky_update_is_a_later_version(read):
    [post], _ = read(EVENT | {"commit": EVENT["commit"] | {"operation": "update"}})
    assert (post.post_id, post.edit_ids) == (URI, [f"{URI}#3a"])


def test_a_nested_value_can_be_kept(read):
    [post], _ = read(V1 | {"user": {"location": "Ashford"}}, keep_columns=("user.location",))
    assert post.kept == ["Ashford"]


ENGLISH = "The council has voted to close the old ferry crossing before the winter"
SPANISH = "El ayuntamiento ha votado cerrar el viejo transbordador antes del invierno"


@pytest.mark.parametrize(
    ("text", "tags", "is_kept"),
    [
        (ENGLISH, {}, True),
        (SPANISH, {}, False),
        (SPANISH + "\x07\ufffe", {"lang": "und"}, False),
        ("Peña!", {}, True),
        ("❤️ @gull #ViveLaFrance", {"lang": "qme"}, True),
        ("Peña!", {"lang": "es"}, False),
        ("Peña!", {"Language": "EN-gb"}, True),
        ("Peña!", {"lang": "NA"}, True),
        (ENGLISH, {"langs": ["tr"]}, True),
        (SPANISH, {"langs": ["en"]}, False),
        ("Peña!", {"langs": ["es"]}, False),
        ("Peña!", {"langs": ["es", "en-US"]}, True),
    ],
)
def test_other_languages_are_counted_and_left_out(read, text, tags, is_kept):
    posts, counts = read(V2 | tags | {"text": text}, languages=("en",))
    assert (len(posts), counts.skipped["other_language"]) == (is_kept, not is_kept)
    assert not counts.set_aside
    assert read(V2 | tags | {"text": text})[0]
