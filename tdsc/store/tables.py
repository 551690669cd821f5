"""The columns of a store's files. `date` is in the folder's name, not in the file."""

import json
from collections.abc import Iterable

import pyarrow as pa

FORMAT_VERSION = 5
FIRST_FORMAT_WITH_A_MANIFEST = 4
UNKNOWN_AUTHOR = "unknown"
SHARED_ID_MARK = "~"
PROBABILITIES = ("p_negative", "p_neutral", "p_positive")
CORRECTED_SHARES = (
    "share_negative_corrected",
    "share_neutral_corrected",
    "share_positive_corrected",
)
TABLES = ("posts", "mentions", "target_sentiment")

_TIME = pa.timestamp("us", tz="UTC")

POSTS = pa.schema(
    {
        "post_id": pa.string(),
        "version_id": pa.string(),
        "created_at": _TIME,
        "author_key": pa.string(),
        "text_hash": pa.string(),
        "text_length": pa.int32(),
        "record_hash": pa.string(),
        "is_retweet": pa.bool_(),
        "edit_ids": pa.list_(pa.field("element", pa.string())),
        "author_length": pa.int32(),
        "platform": pa.string(),
        "language": pa.string(),
        "copy_hash": pa.string(),
    }
)
RECORDS = pa.schema(
    [
        *POSTS,
        ("is_trusted", pa.bool_()),
        ("rounded_id", pa.string()),
        ("alias_key", pa.string()),
        ("author_is_number", pa.bool_()),
        ("places", pa.list_(pa.field("element", pa.int32()))),
        ("original_ids", pa.list_(pa.field("element", pa.string()))),
        ("original_key", pa.string()),
        ("original_author", pa.string()),
        ("utc_offset", pa.int16()),
        ("time_precision", pa.string()),
        ("kept", pa.string()),
        ("taken_from", pa.string()),
        ("stored_id", pa.string()),
    ]
)
"""Every distinct record of a post that the store was given, less its text.

- `post_id` is the input's. If it is not `is_trusted`, it is only a label. `rounded_id` is the id as
  written, if it may have lost digits.
- `alias_key` is the key of the author's other name: the handle beside an account's number, or the
  name as it was spelled if its accents were not composed.
- `places` tell apart the rows of a file that have no author and no trusted id: see `places.py`.
- `original_ids` are the trusted ids of the post that a retweet repeats. Without any, "RT @name:"
  gives `original_key`, a hash of that author and text, and `original_author` if the text is cut.
- `time_precision` is null where an older format did not note it. `kept` is a JSON list.
- `taken_from` is null for a record that today's rules read from a file. It is `records` for one of
  format 4, and `posts` for one that was made from that table, by an upgrade or by mending.
- `stored_id` is the id in `posts`, and null for a record that lost to a better one.
"""

DATED_RECORDS = RECORDS.append(pa.field("day", pa.string()))

_OF_A_PURGE = ["post_id", "platform", "is_trusted", "rounded_id", "created_at", "utc_offset"]
_OF_A_PURGE += ["time_precision", "author_key", "alias_key", "text_hash", "record_hash"]
PURGES = pa.schema(map(RECORDS.field, [*_OF_A_PURGE, "is_retweet", "places"]))

MENTIONS = pa.schema(
    {
        "post_id": pa.string(),
        "created_at": _TIME,
        "target": pa.string(),
        "target_type": pa.string(),
        "mention": pa.string(),
        "start": pa.int32(),
        "end": pa.int32(),
        "label": pa.string(),
        **dict.fromkeys(PROBABILITIES, pa.float32()),
    }
)
AUDIT_LABELS = pa.schema(
    {
        "draw": pa.string(),
        "key": pa.string(),
        "post_id": pa.string(),
        "record_hash": pa.string(),
        "created_at": _TIME,
        "target": pa.string(),
        "label": pa.string(),
        "labeller": pa.string(),
    }
)
TARGET_SENTIMENT = pa.schema(
    {
        "target": pa.string(),
        "target_type": pa.string(),
        "posts": pa.int64(),
        "mentions": pa.int64(),
        "authors": pa.int64(),
        "negative": pa.int64(),
        "neutral": pa.int64(),
        "positive": pa.int64(),
        "net_sentiment": pa.float64(),
        "ci_low": pa.float64(),
        "ci_high": pa.float64(),
        "net_sentiment_original": pa.float64(),
        "net_sentiment_by_author": pa.float64(),
        "net_sentiment_corrected": pa.float64(),
        **dict.fromkeys(CORRECTED_SHARES, pa.float64()),
    }
)


def kept_column(name: str) -> str:
    """The name in `posts` of a column that the user keeps."""
    return f"kept_{name}" if name.casefold() in POSTS.names else name


def as_kept(values: Iterable[str | None]) -> str:
    """A record's `kept`."""
    return json.dumps([value or "" for value in values], ensure_ascii=False)
