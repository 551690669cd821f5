"""`target_sentiment`: a pure function of one day's posts and mentions, given the store's model."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import LABELS
from tdsc.stats.correction import Correction
from tdsc.store.tables import CORRECTED_SHARES, PROBABILITIES, TARGET_SENTIMENT
from tdsc.store.votes import by_text, estimates_of, net_of_originals, votes_of


def target_sentiment(
    posts: pa.Table, mentions: pa.Table, correction: Correction | None
) -> pa.Table:
    """One row for each target, the most talked about first."""
    votes = votes_of(posts, mentions)
    targets, net = estimates_of(votes)
    groups = pc.index_in(votes["target"], targets).to_numpy()
    probabilities = np.column_stack([votes[name].to_numpy() for name in PROBABILITIES])
    labels = np.eye(len(LABELS))[probabilities.argmax(axis=1)]
    counts, sums = (
        np.column_stack([np.bincount(groups, column) for column in values.T])
        for values in (labels, probabilities)
    )
    shares = np.full(counts.shape, np.nan)
    if correction:
        shares = correction.shares(sums / net.posts[:, None], counts / net.posts[:, None])
    columns = {
        "target": targets,
        "target_type": _look_up(_commonest_types(mentions), "target_type", targets),
        "posts": net.posts,
        "mentions": np.bincount(groups, votes["mentions"].to_numpy()),
        "authors": net.authors,
        **dict(zip(LABELS, counts.T, strict=True)),
        "net_sentiment": net.mean,
        **dict(zip(["ci_low", "ci_high"], net.interval(), strict=True)),
        "net_sentiment_original": net_of_originals(by_text(votes), targets),
        "net_sentiment_by_author": net.mean_by_author,
        "net_sentiment_corrected": shares[:, -1] - shares[:, 0],
        **dict(zip(CORRECTED_SHARES, shares.T, strict=True)),
    }
    with_nulls = {name: pa.array(column, from_pandas=True) for name, column in columns.items()}
    daily = pa.table(with_nulls).cast(TARGET_SENTIMENT)
    return daily.sort_by([("posts", "descending"), ("target", "ascending")])


def _commonest_types(mentions: pa.Table) -> pa.Table:
    """Sorted so that a target's first row has its most frequent type, ties alphabetically."""
    counts = mentions.group_by(["target", "target_type"], use_threads=False)
    counts = counts.aggregate([([], "count_all")])
    return counts.sort_by([("count_all", "descending"), ("target_type", "ascending")])


def _look_up(table: pa.Table, column: str, targets: pa.Array) -> pa.Array:
    """`column` in each target's first row of `table`."""
    return table[column].take(pc.index_in(targets, table["target"])).combine_chunks()
