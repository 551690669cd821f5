"""Each target's figures over one period, as rows."""

from typing import NamedTuple

from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.daily_sentiment import Sentiment, with_nulls


class Standing(NamedTuple):
    target: str
    net_sentiment: float
    ci_low: float | None
    ci_high: float | None
    net_sentiment_by_author: float
    posts: int
    authors: int
    net_sentiment_original: float | None

    @property
    def rank(self) -> tuple[bool, float, str]:
        """The best liked first, but those with few authors after all others."""
        return self.authors < LEAST_AUTHORS, -self.net_sentiment, self.target


def standings_of(sentiment: Sentiment) -> list[Standing]:
    """In the order of its rows."""
    totals, (low, high) = sentiment.totals, map(with_nulls, sentiment.net.interval())
    rows = totals.append_column("ci_low", low).append_column("ci_high", high)
    return [Standing(**row) for row in rows.select(Standing._fields).to_pylist()]
