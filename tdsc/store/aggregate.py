"""`target_sentiment`: a pure function of one day's posts and mentions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import LABELS
from tdsc.store.tables import PROBABILITIES, TARGET_SENTIMENT


def target_sentiment(posts: pa.Table, mentions: pa.Table) -> pa.Table:
    """One row for each target, the most talked about first."""
    totals = _votes(posts, mentions).group_by("target", use_threads=False)
    daily = totals.aggregate(
        [
            ([], "count_all"),
            ("mentions", "sum"),
            ("author_key", "count_distinct"),
            *((label, "sum") for label in LABELS),
            ("net", "mean"),
        ]
    ).rename_columns(["target", "posts", "mentions", "authors", *LABELS, "net_sentiment"])
    types = _commonest_types(mentions)
    daily = daily.append_column("target_type", _look_up(types, "target_type", daily, by="target"))
    daily = daily.select(TARGET_SENTIMENT.names).cast(TARGET_SENTIMENT)
    return daily.sort_by([("posts", "descending"), ("target", "ascending")])


def _votes(posts: pa.Table, mentions: pa.Table) -> pa.Table:
    """A post votes once for a target, with the mean of its mentions' probabilities."""
    means = mentions.group_by(["target", "post_id"], use_threads=False).aggregate(
        [([], "count_all"), *((name, "mean") for name in PROBABILITIES)]
    )
    probabilities = np.column_stack([means[f"{name}_mean"].to_numpy() for name in PROBABILITIES])
    labels = probabilities.argmax(axis=1)
    return pa.table(
        {
            "target": means["target"],
            "mentions": means["count_all"],
            "author_key": _look_up(posts, "author_key", means, by="post_id"),
            **{label: labels == index for index, label in enumerate(LABELS)},
            "net": probabilities[:, -1] - probabilities[:, 0],
        }
    )


def _commonest_types(mentions: pa.Table) -> pa.Table:
    """Sorted so that a target's first row has its most frequent type, ties alphabetically."""
    counts = mentions.group_by(["target", "target_type"]).aggregate([([], "count_all")])
    return counts.sort_by([("count_all", "descending"), ("target_type", "ascending")])


def _look_up(table: pa.Table, column: str, rows: pa.Table, by: str) -> pa.ChunkedArray:
    """For each of `rows`, `column` in the first row of `table` that has the same `by`."""
    return table[column].take(pc.index_in(rows[by], table[by]))
