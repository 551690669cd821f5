"""Tests the differences between pairs of net sentiments, for `tdsc compare` and the movers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tdsc.analysis.weighted_sentiment import is_weighted
from tdsc.database import Database, read_sql
from tdsc.stats.differences import Differences, Overlap, covariance, differences
from tdsc.store.daily_sentiment import Sentiment, columns_as_numpy


class Pairs:
    """Pairs of net sentiments whose differences, `one` minus `other`, are to be tested.

    A pair is given as two row numbers in `sentiment`, whose posts must still be in the database.
    Making a `Pairs` replaces the table `sides` and the view `side_copies`, which its queries read,
    so only the latest one of a database can be used. The view has each side's posts by text and
    author, with their `share` of the side's posts or weight, and their mean vote as `net`.
    """

    def __init__(
        self, database: Database, sentiment: Sentiment, pairs: Sequence[tuple[int, int]]
    ) -> None:
        self.database = database
        self.one_rows, self.other_rows = np.array(pairs, int).reshape(-1, 2).T
        self.one = sentiment.net.take(self.one_rows)
        self.other = sentiment.net.take(self.other_rows)
        rows = np.concatenate([self.one_rows, self.other_rows])
        totals = sentiment.totals.take(rows)
        estimates = sentiment.net.take(rows)
        # For each pair, whether authors are known on both of its sides.
        self.has_authors = totals["has_authors"].to_numpy().reshape(2, len(pairs)).all(axis=0)
        sides = {
            "pair": np.tile(np.arange(len(pairs)), 2),
            "is_one": np.repeat([True, False], len(pairs)),
            "side": rows,
            "period": totals["period"],
            "target": totals["target"],
            "posts": estimates.posts,
            "centre": estimates.centre,
            "of_authors": estimates.of_authors,
            "of_texts": estimates.of_texts,
        }
        database.create("sides", pa.table(sides))
        if is_weighted(sentiment):
            copies, share, net = "weighted_copies", "share", "net"
        else:
            copies, share, net = (
                "copies",
                "copies.posts / distinct_sides.posts",
                "net / copies.posts",
            )
        database.run(f"""
            create or replace view pairs as
            select pair, one.side as one, other.side as other,
                one.target = other.target as is_one_target
            from (from sides where is_one) as one
            join (from sides where not is_one) as other using (pair);

            create or replace view distinct_sides as
            select distinct * exclude (pair, is_one) from sides;

            create or replace view shares as
            select side, text_key, author, {copies}.posts, {share} as share, {net} as net
            from distinct_sides join {copies} using (period, target);

            create or replace view side_copies as
            select pair, is_one, shares.* exclude (side) from sides join shares using (side)
        """)

    def covariance(self) -> np.ndarray:
        """Return the covariance of each pair's two means, from the authors and texts they share."""
        shared = self.database.table(read_sql("analysis/sql/overlap.sql"))
        return covariance(self.one, self.other, Overlap(*columns_as_numpy(shared, Overlap._fields)))

    def differences(self) -> Differences:
        """Return each pair's difference, from which its interval and p-value follow."""
        return differences(self.one, self.other, self.covariance())
