"""Finds sentiment that moved by more than its noise on a day, and names that are rising."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.report.standings import Standing, ranking
from tdsc.stats.differences import Differences, holm
from tdsc.stats.intervals import LEAST_AUTHORS, degrees_of_sum
from tdsc.store.aggregate import Sentiment

DAYS_BEFORE_A_MOVE, DAYS_BEFORE_A_RISE = 7, 28
CHANCE_OF_A_FALSE_MOVE = 0.05
RISE, RISING_NAMES = 3, 10


class Mover(NamedTuple):
    before: Standing
    now: Standing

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


class Rising(NamedTuple):
    """`usual` is how many authors would name it on a day as busy as this one."""

    target: str
    authors: int
    usual: float
    net_sentiment: float


def movers(now: Sentiment, before: Sentiment) -> tuple[list[Mover], int]:
    """The surest first, and how many targets were compared."""
    targets, compared = moved(now, before)
    old, new = ({row.target: row for row in ranking(period)} for period in (before, now))
    return [Mover(old[target], new[target]) for target in targets], compared


def moved(later: Sentiment, earlier: Sentiment) -> tuple[list[str], int]:
    """Those that pass Welch's test under Holm's correction, and how many were compared."""
    (targets, now), (others, before) = ((x.totals["target"], x.net) for x in (later, earlier))
    own = np.flatnonzero(pc.is_in(targets, others))
    theirs = pc.index_in(targets, others).drop_null().to_numpy()
    known = now.has_interval[own] & before.has_interval[theirs]
    now, before = now.take(own[known]), before.take(theirs[known])
    # A few authors may happen to agree, so a day is taken to be no less noisy than its week.
    noise = np.maximum(now.variance, now.variance_if_like(before))
    degrees = degrees_of_sum((noise, now.degrees), (before.variance, before.degrees))
    p = Differences(now.mean - before.mean, noise + before.variance, degrees).p()
    order = np.argsort(p)
    passes = holm(p)[order] <= CHANCE_OF_A_FALSE_MOVE
    return targets.take(own[known][order[passes]]).to_pylist(), len(p)


def rising(today: pa.Table, earlier: pa.Table, watched: Collection[str]) -> list[Rising]:
    """By authors, so that one account cannot make a name rise."""
    if not (len(today) and len(earlier)):
        return []
    sums = earlier.group_by("target").aggregate([("authors", "sum")]).to_pydict()
    before = Counter(dict(zip(sums["target"], sums["authors_sum"], strict=True)))
    scale = pc.sum(today["authors"]).as_py() / before.total()
    names = [
        Rising(row["target"], row["authors"], before[row["target"]] * scale, row["net_sentiment"])
        for row in today.filter(pc.field("authors") >= LEAST_AUTHORS).to_pylist()
        if row["target"] not in watched
    ]
    names = [name for name in names if name.authors >= RISE * name.usual]
    return sorted(names, key=lambda name: (name.usual - name.authors, name.target))[:RISING_NAMES]
