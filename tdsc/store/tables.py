"""The columns of the three tables. `date` is in the folder's name, not in the file."""

import pyarrow as pa

FORMAT_VERSION = 3
UNKNOWN_AUTHOR = "unknown"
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
        "ci_low": pa.float64(),
        "ci_high": pa.float64(),
        "net_sentiment_original": pa.float64(),
        "net_sentiment_by_author": pa.float64(),
        "net_sentiment_corrected": pa.float64(),
        **dict.fromkeys(CORRECTED_SHARES, pa.float64()),
    }
)
