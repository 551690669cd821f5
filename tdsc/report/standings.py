"""Each target's net sentiment over some days."""

from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.store.aggregate import Sentiment, sentiment_of
from tdsc.store.database import Database


class Standing(NamedTuple):
    target: str
    net_sentiment: float
    ci_low: float | None
    ci_high: float | None
    net_sentiment_by_author: float
    posts: int
    authors: int
    net_sentiment_original: float | None


def sentiment_between(database: Database, first: str, last: str) -> Sentiment:
    """From the table `report_votes`, with the days as one period."""
    days = f"day between '{date.fromisoformat(first)}' and '{date.fromisoformat(last)}'"
    return sentiment_of(database, f"select *, 0 as period from report_votes where {days}")


def ranking(sentiment: Sentiment) -> list[Standing]:
    totals, net = sentiment
    rows = map(
        Standing,
        totals["target"].to_pylist(),
        *map(rounded, (net.mean, *net.interval(), totals["net_sentiment_by_author"].to_numpy())),
        net.posts.tolist(),
        net.authors.tolist(),
        rounded(totals["net_sentiment_original"].to_numpy()),
    )
    return sorted(rows, key=lambda row: (-row.net_sentiment, row.target))


def rounded(values: np.ndarray) -> list:
    return pa.array(values.round(3), from_pandas=True).to_pylist()
