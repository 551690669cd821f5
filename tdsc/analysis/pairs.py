"""Differences between rows of a `Sentiment`, whose votes are still in the database."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tdsc.database import Database, read_sql
from tdsc.stats.differences import Differences, Overlap, covariance, differences
from tdsc.store.daily_sentiment import Sentiment, arrays


class Pairs:
    """Each is `one` row less an `other`. The table `sides` has them until the next are made."""

    def __init__(
        self, database: Database, sentiment: Sentiment, pairs: Sequence[tuple[int, int]]
    ) -> None:
        self.database = database
        self.one_rows, self.other_rows = np.array(pairs, int).reshape(-1, 2).T
        self.one, self.other = (
            sentiment.net.take(self.one_rows),
            sentiment.net.take(self.other_rows),
        )
        rows = np.concatenate([self.one_rows, self.other_rows])
        keys, net = sentiment.totals.take(rows), sentiment.net.take(rows)
        self.has_authors = keys["has_authors"].to_numpy().reshape(2, len(pairs)).all(axis=0)
        sides = {
            "pair": np.tile(np.arange(len(pairs)), 2),
            "is_one": np.repeat([True, False], len(pairs)),
            **{name: keys[name] for name in ("period", "target")},
            **{name: getattr(net, name) for name in ("posts", "centre", "of_authors", "of_texts")},
        }
        database.create("sides", pa.table(sides))

    def covariance(self) -> np.ndarray:
        overlap = Overlap(
            *arrays(self.database.table(read_sql("analysis/sql/overlap.sql")), Overlap._fields)
        )
        return covariance(self.one, self.other, overlap)

    def differences(self) -> Differences:
        return differences(self.one, self.other, self.covariance())
