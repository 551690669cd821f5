"""`target_sentiment`: a pure function of one day's posts and mentions, given the store's model.

The sums are in sql/votes.sql, texts.sql and totals.sql. The interval and the correction are in
`stats`. A question to the store gets its figures from the same code, for periods of its own.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.database import Database, open_database, read_sql
from tdsc.records import LABELS
from tdsc.stats.correction import Correction
from tdsc.stats.intervals import Estimates, OwnerSums, Totals, estimate
from tdsc.store.days_in_duckdb import attach_days, split_by_day
from tdsc.store.reader import Store
from tdsc.store.tables import CORRECTED_SHARES, PROBABILITIES, TARGET_SENTIMENT

SENTIMENT_ORDER = [("posts", "descending"), ("target", "ascending")]
"""The order of the rows in a day's `target_sentiment`."""

_VOTE_COLUMNS = [
    "day",
    "target",
    "mentions",
    *PROBABILITIES,
    "net",
    "label",
    "is_retweet",
    "text_key",
    "author",
    "day_has_authors",
]


class Sentiment(NamedTuple):
    """For each period and target, a row of `totals` and the estimates of its net sentiment."""

    totals: pa.Table
    net: Estimates


def votes_query(*extra_columns: str) -> str:
    """Return a query for each post's vote, which is its one label for a target that it mentions.

    The query reads the views `posts` and `mentions`. It has the columns that `sentiment_of` needs,
    and any `extra_columns` of sql/votes.sql.
    """
    columns = ", ".join([*_VOTE_COLUMNS, *extra_columns])
    return f"select {columns} from ({read_sql('store/sql/votes.sql')})"


def sentiment_of(database: Database, votes: str) -> Sentiment:
    """Count the labels of each period and target, and estimate its net sentiment.

    `votes` is a query like `votes_query`, with one label for each post and target, and with a
    column `period` to group by. It becomes the view `period_votes`.
    """
    database.run(f"create or replace view period_votes as {votes}")
    database.run(read_sql("store/sql/texts.sql"))
    totals = database.table(read_sql("store/sql/totals.sql"))
    owner_sums = database.table(read_sql("store/sql/interval_sums.sql"))
    net = estimate(
        Totals(*columns_as_numpy(totals, Totals._fields)), OwnerSums(*columns_as_numpy(owner_sums))
    )
    return Sentiment(totals, net)


def sentiment_table(
    database: Database, sentiment: Sentiment, mentions: str, correction: Correction | None
) -> pa.Table:
    """Lay out the totals and estimates of each period and target as rows of `target_sentiment`.

    This adds the interval, the target's type, and the figures corrected for the model's mistakes,
    which are null without a `correction`. `mentions` is a query for the mentions behind the totals,
    each with a `period`.
    """
    totals, net = sentiment
    database.run(f"create or replace view period_mentions as {mentions}")
    shares = _corrected_shares(sentiment, correction)
    ci_low, ci_high = net.interval()
    estimated = {
        "ci_low": ci_low,
        "ci_high": ci_high,
        "net_sentiment_corrected": shares[:, -1] - shares[:, 0],
        **dict(zip(CORRECTED_SHARES, shares.T, strict=True)),
    }
    columns = {
        **dict(zip(totals.column_names, totals.columns, strict=True)),
        **{name: nan_to_null(values) for name, values in estimated.items()},
        "target_type": database.table(read_sql("store/sql/target_types.sql"))["target_type"],
    }
    return pa.table(columns).select(TARGET_SENTIMENT.names).cast(TARGET_SENTIMENT)


def _corrected_shares(sentiment: Sentiment, correction: Correction | None) -> np.ndarray:
    """Estimate each row's true proportions of the three labels, allowing for the model's mistakes.

    They are NaN if there is no `correction`, which holds the model's measured confusion of labels.
    """
    totals, net = sentiment
    if not correction:
        return np.full((len(totals), len(LABELS)), np.nan)
    mean_probabilities = np.column_stack(columns_as_numpy(totals, PROBABILITIES))
    label_counts = np.column_stack(columns_as_numpy(totals, LABELS))
    return correction.shares(mean_probabilities, label_counts / net.posts[:, None])


def target_sentiment(database: Database, correction: Correction | None) -> pa.Table:
    """Return the rows of `target_sentiment` that follow from the views `posts` and `mentions`.

    They have a column `day` and are sorted by it, with each day's most talked about target first.
    """
    database.run(f"create or replace table votes as {votes_query()}")
    return sentiment_by_day(database, correction)


def sentiment_by_day(database: Database, correction: Correction | None) -> pa.Table:
    """Return what `target_sentiment` does, from the rows of `votes_query` in a table `votes`.

    Of the view `mentions`, only each one's day, target and type are read.
    """
    sentiment = sentiment_of(database, "select *, day as period from votes")
    daily = sentiment_table(
        database, sentiment, "select *, day as period from mentions", correction
    )
    order = [("day", "ascending"), *SENTIMENT_ORDER]
    return daily.append_column("day", sentiment.totals["period"]).sort_by(order)


def columns_as_numpy(table: pa.Table, names: Sequence[str] = ()) -> list[np.ndarray]:
    """Return the named columns of a table, or else all of them, each as a NumPy array."""
    return [table[name].to_numpy() for name in names or table.column_names]


def nan_to_null(values: np.ndarray) -> pa.Array:
    """Return numbers as an Arrow array that has a null for each NaN."""
    return pa.array(values, mask=np.isnan(values))


def attach_posts_and_mentions(database: Database, store: Store, days: Sequence[str]) -> None:
    """Make some stored days available to queries as `posts` and `mentions`."""
    for table in ("posts", "mentions"):
        attach_days(database, store, table, days, name=table)


def recomputed_sentiment(store: Store, days: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """Compute each day's `target_sentiment` again from its stored posts and mentions.

    Return pairs of a day and its table.
    """
    with open_database() as database:
        attach_posts_and_mentions(database, store, days)
        tables = dict(split_by_day([target_sentiment(database, store.correction)]))
    return ((day, tables.get(day, TARGET_SENTIMENT.empty_table())) for day in days)
