"""Each target's figures over one period, and the order in which they are ranked."""

from typing import NamedTuple

from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.daily_sentiment import Sentiment, nan_to_null


class Standing(NamedTuple):
    """One target's figures over one period. The fields are columns of `target_sentiment`."""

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
        """A sort key that puts the best liked first, and targets with few authors last."""
        return self.authors < LEAST_AUTHORS, -self.net_sentiment, self.target


def standings_of(sentiment: Sentiment) -> list[Standing]:
    """Return the figures by which targets are ranked, for each row of `sentiment` in its order."""
    low, high = map(nan_to_null, sentiment.net.interval())
    rows = sentiment.totals.append_column("ci_low", low).append_column("ci_high", high)
    return [Standing(**row) for row in rows.select(Standing._fields).to_pylist()]
