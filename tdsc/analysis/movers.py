"""Finds the targets whose net sentiment on a day differs significantly from the week before.

The test is that of `tdsc compare --split-at`, with Holm's correction for testing many targets.
"""

from typing import NamedTuple

import numpy as np

from tdsc.analysis.pairs import Pairs
from tdsc.analysis.reasons_for_change import Reasons, reasons_for
from tdsc.analysis.standings import Standing, standings_of
from tdsc.analysis.votes import Votes
from tdsc.stats.differences import holm_adjusted
from tdsc.store.daily_sentiment import Sentiment, sentiment_of

DAYS_BEFORE_A_MOVE = 7
CHANCE_OF_ANY_FALSE_MOVER = 0.05
MOVERS_SHOWN = 10


class Mover(NamedTuple):
    """A target whose net sentiment on a day differs significantly from that of the days before.

    `ci_low`, `ci_high` and `p` are those of its `change`. They are what `tdsc compare` gives for
    the same two periods, so `p` is before Holm's correction.
    """

    before: Standing
    now: Standing
    ci_low: float
    ci_high: float
    p: float
    why: Reasons

    @property
    def target(self) -> str:
        return self.now.target

    @property
    def change(self) -> float:
        return self.now.net_sentiment - self.before.net_sentiment

    def mostly_vanishes_in(self, measure: str) -> bool:
        """Return whether under half of the change is left when net sentiment is counted otherwise.

        `measure` is "net_sentiment_by_author", which counts each author once, or
        "net_sentiment_original", which leaves out retweets and copies. If it has no value on the
        day, because every post is a retweet, nothing is left.
        """
        before = getattr(self.before, measure)
        now = getattr(self.now, measure)
        if now is None or before is None:
            return now is None
        return (now - before) / self.change < 0.5


def movers_on(day: str, votes: Votes) -> tuple[list[Mover], int]:
    """Find the targets whose net sentiment on this day differs significantly from earlier days.

    Return the few with the smallest p-values, in that order, and how many targets were tested. The
    day is compared with all the other days in `votes`, which must be earlier ones.
    """
    database = votes.database
    database.create_list("last_day", [day])
    sentiment = sentiment_of(database, "select *, day in (from last_day) as period from votes")
    tested = _testable_rows(sentiment)
    if not tested:
        return [], 0
    changes = Pairs(database, sentiment, tested).differences()
    p = changes.p()
    moved = significant_places(p)[:MOVERS_SHOWN]
    if not moved:
        return [], len(tested)
    low, high = changes.interval()
    standings = standings_of(sentiment)
    reasons = reasons_for(votes, Pairs(database, sentiment, [tested[place] for place in moved]))
    movers = []
    for place, why in zip(moved, reasons, strict=True):
        now, before = (standings[row] for row in tested[place])
        movers.append(
            Mover(before, now, float(low[place]), float(high[place]), float(p[place]), why)
        )
    return movers, len(tested)


def significant_places(p: np.ndarray) -> list[int]:
    """Return the indices of the p-values significant under Holm's correction, smallest p first."""
    order = np.argsort(p)
    return order[holm_adjusted(p)[order] <= CHANCE_OF_ANY_FALSE_MOVER].tolist()


def _testable_rows(sentiment: Sentiment) -> list[tuple[int, int]]:
    """Find the targets whose change can be tested, as they have an interval on the day and before.

    Return two row numbers in `sentiment` for each: that of the day, and that of the days before.
    """
    targets = sentiment.totals["target"].to_pylist()
    is_on_the_day = sentiment.totals["period"].to_pylist()
    rows = np.flatnonzero(sentiment.net.has_interval).tolist()
    rows_before = {targets[row]: row for row in rows if not is_on_the_day[row]}
    return [
        (row, rows_before[targets[row]])
        for row in rows
        if is_on_the_day[row] and targets[row] in rows_before
    ]
