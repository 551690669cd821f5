"""Finds the targets whose net sentiment moved by more than its noise on a day, and why."""

from typing import NamedTuple

import numpy as np

from tdsc.analysis.pairs import Pairs
from tdsc.analysis.reasons import Reasons, reasons_for
from tdsc.analysis.standings import Standing, standings_of
from tdsc.analysis.votes import Votes
from tdsc.stats.differences import Differences, holm
from tdsc.stats.intervals import Estimates, degrees_of_sum
from tdsc.store.daily_sentiment import sentiment_of

DAYS_BEFORE_A_MOVE = 7
CHANCE_OF_A_FALSE_MOVE = 0.05
MOVERS_SHOWN = 10


class Mover(NamedTuple):
    before: Standing
    now: Standing
    why: Reasons

    @property
    def target(self) -> str:
        return self.now.target

    @property
    def change(self) -> float:
        return self.now.net_sentiment - self.before.net_sentiment

    def is_echo(self, measure: str) -> bool:
        """Whether less than half of the change is left in another of a standing's measures."""
        before, now = getattr(self.before, measure), getattr(self.now, measure)
        if now is None or before is None:
            return now is None
        return (now - before) * self.change < self.change**2 / 2


def movers_on(day: str, votes: Votes) -> tuple[list[Mover], int]:
    """Against the days before it in `votes`. The surest first, and how many were compared."""
    database = votes.database
    database.create_list("last_day", [day])
    sentiment = sentiment_of(database, "select *, day in (from last_day) as period from votes")
    standings, is_now = standings_of(sentiment), sentiment.totals["period"].to_pylist()
    rows: dict[bool, dict[str, int]] = {True: {}, False: {}}
    for row in np.flatnonzero(sentiment.net.has_interval).tolist():
        rows[is_now[row]][standings[row].target] = row
    both = [(row, rows[False][x]) for x, row in rows[True].items() if x in rows[False]]
    now, before = (sentiment.net.take(side) for side in np.array(both, int).reshape(-1, 2).T)
    if not (found := [both[index] for index in moved(now, before)[:MOVERS_SHOWN]]):
        return [], len(both)
    reasons = reasons_for(votes, Pairs(database, sentiment, found))
    movers = zip(found, reasons, strict=True)
    return [Mover(standings[old], standings[new], why) for (new, old), why in movers], len(both)


def moved(now: Estimates, before: Estimates) -> list[int]:
    """The places of those that pass Welch's test under Holm's correction, the surest first."""
    # A few authors may happen to agree, so a day is taken to be no less noisy than its week.
    noise = np.maximum(now.variance, now.variance_if_like(before))
    degrees = degrees_of_sum((noise, now.degrees), (before.variance, before.degrees))
    p = Differences(now.mean - before.mean, noise + before.variance, degrees).p()
    order = np.argsort(p)
    return order[holm(p)[order] <= CHANCE_OF_A_FALSE_MOVE].tolist()
