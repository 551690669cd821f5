"""The columns of the three tables. `date` is in the folder's name, not in the file."""

import pyarrow as pa

FORMAT_VERSION = 2
UNKNOWN_AUTHOR = "unknown"
PROBABILITIES = ("p_negative", "p_neutral", "p_positive")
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
    }
)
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
    }
)
