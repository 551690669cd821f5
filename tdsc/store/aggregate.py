"""`target_sentiment`: a pure function of one day's posts and mentions, given the store's model.

The sums are in sql/votes.sql and sql/totals.sql. The interval and the correction are in `stats`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.records import LABELS
from tdsc.stats.correction import Correction
from tdsc.stats.intervals import AuthorSums, Estimates, estimate
from tdsc.store.database import Database, open_database, sql
from tdsc.store.days import attach_days, by_day
from tdsc.store.layout import Store
from tdsc.store.tables import CORRECTED_SHARES, PROBABILITIES, TARGET_SENTIMENT


class Sentiment(NamedTuple):
    """For each period and target, a row of `totals` and the estimates of its net sentiment."""

    totals: pa.Table
    net: Estimates


def sentiment_of(database: Database, votes: str) -> Sentiment:
    """`votes` is a query that gives rows of the view `votes`, each with a `period`."""
    database.run(f"create or replace view period_votes as {votes}")
    totals, sums = database.table(sql("totals")), database.table(sql("author_sums"))
    net = estimate(AuthorSums(*(sums[name].to_numpy() for name in AuthorSums._fields)))
    # Where no author is known, one account may have written it all, so there is no interval.
    known = np.where(totals["has_authors"].to_numpy(), 1, np.nan)
    return Sentiment(
        totals, net._replace(variance=net.variance * known, degrees=net.degrees * known)
    )


def target_sentiment(database: Database, correction: Correction | None) -> pa.Table:
    """From the views `posts` and `mentions`. By `day`, the most talked about target first."""
    database.run(f"create or replace table votes as {sql('votes')}")
    totals, net = sentiment_of(database, "select *, day as period from votes")
    shares = np.full((len(totals), len(LABELS)), np.nan)
    if correction:
        means, counts = (
            np.column_stack([totals[name].to_numpy() for name in names])
            for names in (PROBABILITIES, LABELS)
        )
        shares = correction.shares(means, counts / net.posts[:, None])
    estimated = {
        "posts": net.posts,
        "authors": net.authors,
        "net_sentiment": net.mean,
        **dict(zip(["ci_low", "ci_high"], net.interval(), strict=True)),
        "net_sentiment_by_author": net.mean_by_author,
        "net_sentiment_corrected": shares[:, -1] - shares[:, 0],
        **dict(zip(CORRECTED_SHARES, shares.T, strict=True)),
    }
    columns = {
        **dict(zip(totals.column_names, totals.columns, strict=True)),
        **{name: pa.array(values, mask=np.isnan(values)) for name, values in estimated.items()},
        "target_type": database.table(sql("target_types"))["target_type"],
    }
    daily = pa.table(columns).select(TARGET_SENTIMENT.names).cast(TARGET_SENTIMENT)
    order = [("day", "ascending"), ("posts", "descending"), ("target", "ascending")]
    return daily.append_column("day", totals["period"]).sort_by(order)


def attach_posts_and_mentions(database: Database, store: Store, days: Sequence[str]) -> None:
    for table in ("posts", "mentions"):
        attach_days(database, store, table, days, name=table)


def recomputed(store: Store, days: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """Each day with the `target_sentiment` that follows from its stored posts and mentions."""
    with open_database() as database:
        attach_posts_and_mentions(database, store, days)
        tables = dict(by_day([target_sentiment(database, store.correction)]))
    return ((day, tables.get(day, TARGET_SENTIMENT.empty_table())) for day in days)
