"""The columns of a store's Parquet files. `date` is in the folder's name, not in the file."""

import json
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.identity.record_columns import POST_FIELDS

FORMAT_VERSION = 5
FIRST_FORMAT_WITH_A_MANIFEST = 4

SHARED_ID_MARK = "~"
"""Where different posts of a day share an id, each gets this and a hash after it."""

PROBABILITIES = ("p_negative", "p_neutral", "p_positive")
CORRECTED_SHARES = (
    "share_negative_corrected",
    "share_neutral_corrected",
    "share_positive_corrected",
)
TABLES = ("posts", "mentions", "target_sentiment")
"""The tables that users read."""

_TIME = pa.timestamp("us", tz="UTC")

POSTS = pa.schema(POST_FIELDS)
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
    """Return the name in `posts` of an input column that the user has chosen to keep.

    It gets the prefix `kept_` if `posts` has a column of that name already.
    """
    return f"kept_{name}" if name.casefold() in POSTS.names else name


def as_kept(values: Iterable[str | None]) -> str:
    """Encode a post's values in the input columns that the user keeps, as a JSON list.

    This is a record's `kept`. A missing value becomes "".
    """
    return json.dumps([value or "" for value in values], ensure_ascii=False)


def as_parquet(table: pa.Table) -> bytes:
    """Return a table as the content of a compressed Parquet file."""
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="zstd")
    return content.getvalue().to_pybytes()
