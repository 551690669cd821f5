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
from tdsc.store.days import attach_days, by_day
from tdsc.store.layout import Store
from tdsc.store.tables import CORRECTED_SHARES, PROBABILITIES, TARGET_SENTIMENT

_OF_A_VOTE = ["day", "target", "mentions", *PROBABILITIES, "net", "label", "is_retweet"]
_OF_A_VOTE += ["text_key", "author", "day_has_authors"]


class Sentiment(NamedTuple):
    """For each period and target, a row of `totals` and the estimates of its net sentiment."""

    totals: pa.Table
    net: Estimates


def votes_query(*also: str) -> str:
    """The votes in the views `posts` and `mentions`, `also` with these other columns."""
    return f"select {', '.join([*_OF_A_VOTE, *also])} from ({read_sql('store/sql/votes.sql')})"


def sentiment_of(database: Database, votes: str) -> Sentiment:
    """`votes` is a query that gives votes, each with a `period`. It becomes `period_votes`."""
    database.run(
        f"create or replace view period_votes as {votes}; {read_sql('store/sql/texts.sql')}"
    )
    totals, sums = (
        database.table(read_sql("store/sql/totals.sql")),
        database.table(read_sql("store/sql/owner_sums.sql")),
    )
    net = estimate(Totals(*arrays(totals, Totals._fields)), OwnerSums(*arrays(sums)))
    return Sentiment(totals, net)


def sentiment_table(
    database: Database, sentiment: Sentiment, mentions: str, correction: Correction | None
) -> pa.Table:
    """The columns of `target_sentiment`. `mentions` is a query for those, each with a `period`."""
    totals, net = sentiment
    database.run(f"create or replace view period_mentions as {mentions}")
    shares = np.full((len(totals), len(LABELS)), np.nan)
    if correction:
        means, counts = (np.column_stack(arrays(totals, x)) for x in (PROBABILITIES, LABELS))
        shares = correction.shares(means, counts / net.posts[:, None])
    estimated = {
        **dict(zip(["ci_low", "ci_high"], net.interval(), strict=True)),
        "net_sentiment_corrected": shares[:, -1] - shares[:, 0],
        **dict(zip(CORRECTED_SHARES, shares.T, strict=True)),
    }
    columns = {
        **dict(zip(totals.column_names, totals.columns, strict=True)),
        **{name: with_nulls(values) for name, values in estimated.items()},
        "target_type": database.table(read_sql("store/sql/target_types.sql"))["target_type"],
    }
    return pa.table(columns).select(TARGET_SENTIMENT.names).cast(TARGET_SENTIMENT)


def target_sentiment(database: Database, correction: Correction | None) -> pa.Table:
    """From the views `posts` and `mentions`. By `day`, the most talked about target first."""
    database.run(f"create or replace table votes as {votes_query()}")
    sentiment = sentiment_of(database, "select *, day as period from votes")
    daily = sentiment_table(
        database, sentiment, "select *, day as period from mentions", correction
    )
    order = [("day", "ascending"), ("posts", "descending"), ("target", "ascending")]
    return daily.append_column("day", sentiment.totals["period"]).sort_by(order)


def arrays(table: pa.Table, names: Sequence[str] = ()) -> list[np.ndarray]:
    return [table[name].to_numpy() for name in names or table.column_names]


def with_nulls(values: np.ndarray) -> pa.Array:
    return pa.array(values, mask=np.isnan(values))


def attach_posts_and_mentions(database: Database, store: Store, days: Sequence[str]) -> None:
    for table in ("posts", "mentions"):
        attach_days(database, store, table, days, name=table)


def recomputed(store: Store, days: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """Each day with the `target_sentiment` that follows from its stored posts and mentions."""
    with open_database() as database:
        attach_posts_and_mentions(database, store, days)
        tables = dict(by_day([target_sentiment(database, store.correction)]))
    return ((day, tables.get(day, TARGET_SENTIMENT.empty_table())) for day in days)
