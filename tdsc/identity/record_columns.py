"""The columns of a record, which is one appearance of a post in the input, and of a purge."""

import pyarrow as pa

from tdsc.records import short_hash

UNKNOWN_AUTHOR = "unknown"

POST_FIELDS = pa.schema(
    {
        "post_id": pa.string(),
        "version_id": pa.string(),
        "created_at": pa.timestamp("us", tz="UTC"),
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
"""The columns that the winning record gives to the store's `posts` table."""

RECORDS = pa.schema(
    [
        *POST_FIELDS,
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
- `places` tell apart the rows of a file that have no author and no trusted id.
  See `identical_rows.py`.
- `original_ids` are the trusted ids of the post that a retweet repeats. Without any, "RT @name:"
  gives `original_key`, a hash of that author and text, and `original_author` if the text is cut.
- `time_precision` is null where an older format did not note it. `kept` is a JSON list.
- `taken_from` is null for a record that today's rules read from a file. It is `records` for one of
  format 4, and `posts` for one that was made from that table, by an upgrade or by mending.
- `stored_id` is the id in `posts`, and null for a record that lost to a better one.
"""

DATED_RECORDS = RECORDS.append(pa.field("day", pa.string()))
"""Records of several days, each with the day that it is stored under."""

PURGES = pa.schema(
    RECORDS.field(name)
    for name in (
        "post_id",
        "platform",
        "is_trusted",
        "rounded_id",
        "created_at",
        "utc_offset",
        "time_precision",
        "author_key",
        "alias_key",
        "text_hash",
        "record_hash",
        "is_retweet",
        "places",
    )
)
"""The rows of the purge list. See `purge_list.py`."""


def as_dated_records(rows: pa.Table) -> pa.Table:
    """Return a query's rows with exactly the columns and types of `DATED_RECORDS`."""
    return rows.select(DATED_RECORDS.names).cast(DATED_RECORDS)


def copy_hash(text_hash: str) -> str:
    """Return the `copy_hash`, which all copies and retweets of a text share.

    `text_hash` is the hash of that text without any leading "RT @name:".
    """
    return short_hash(text_hash)
