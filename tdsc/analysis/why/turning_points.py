"""Finds each target's turning points among loaded votes, and ranks them.

The search is in stats/turning_points.py. A change in net sentiment that it proposes counts only if
the test of `tdsc compare --split-at` confirms it, after the same correction for the search.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import hypot
from typing import Literal, NamedTuple, cast

import numpy as np
import pyarrow as pa

from tdsc.analysis.pairs import Pairs
from tdsc.database import Database
from tdsc.stats.daily_series import MOST_TEXTS_OF_AN_AUTHOR, SentimentSeries, VolumeSeries
from tdsc.stats.turning_points import (
    CHANCE_OF_ANY_FALSE_TURNING_POINT,
    LONGEST_SPIKE,
    Change,
    DailySeries,
    find_changes,
    number_of_tests,
)
from tdsc.store.daily_sentiment import Sentiment, sentiment_of

MOST_TURNING_POINTS = 10
MOST_DAYS_BETWEEN_MEASURES = 3
DAYS_OF_SETTLING = 3
LEAST_VOTE_VARIANCE = 0.05
"""Where nearly all posts agree, the search takes a vote to vary by this much all the same."""

Measure = Literal["sentiment", "volume"]


class Finding(NamedTuple):
    """A change in one measure of a target.

    `strength` is how far both measures together stand out on its days, in units of their noise.
    """

    target: str
    measure: Measure
    change: Change
    strength: float


@dataclass
class Turn:
    """A turning point: the findings that belong to one event. The first is the strongest."""

    findings: list[Finding] = field(default_factory=list)

    @property
    def target(self) -> str:
        return self.findings[0].target

    @property
    def change(self) -> Change:
        """The change that gives the turning point its days: one in sentiment, if there is one."""
        return min(self.findings, key=lambda finding: finding.measure != "sentiment").change

    @property
    def measures(self) -> list[Measure]:
        return sorted({finding.measure for finding in self.findings})

    @property
    def p(self) -> float:
        """The smallest p-value among the changes that were found at this turning point."""
        return min(finding.change.p for finding in self.findings)

    def includes(self, finding: Finding) -> bool:
        """Return whether a weaker finding belongs to this event.

        It does if it is the other measure's view of the same day, or a part of a change that the
        event has in the same measure.
        """
        new = finding.change
        if finding.measure in self.measures:
            own = (old.change for old in self.findings if old.measure == finding.measure)
            return any(_is_part_of(new, old) for old in own)
        old = self.change
        dates_overlap = new.earliest <= old.latest and old.earliest <= new.latest
        return dates_overlap and abs(new.start - old.start) <= MOST_DAYS_BETWEEN_MEASURES


def _is_part_of(new: Change, old: Change) -> bool:
    """Return whether a change is the run-up or tail of a short one, or the settling of a long one.

    A long change settles if it overshoots for its first few days.
    """
    is_same_way = new.z * old.z > 0
    if old.end - old.start <= LONGEST_SPIKE:
        return is_same_way and old.start - 1 <= new.start <= old.end + 1
    return 0 <= new.start - old.start <= DAYS_OF_SETTLING


class Search(NamedTuple):
    """The turning points of some targets, the most marked first.

    The days of a `Change` are positions in `days`, which are those with any post. `unanchored` has
    the targets that nearly all posts name, whose volume cannot be told from the collection's.
    """

    days: list[str]
    turns: list[Turn]
    unanchored: set[str]


def search_turning_points(database: Database, targets: Sequence[str], first_day: str) -> Search:
    """Find the targets' turning points from `first_day` on, in the tables of `load_votes`.

    Loaded days before `first_day` are what the first days are compared with.
    """
    totals = dict(database.rows("select day, posts from day_totals order by day"))
    days = list(totals)
    first_start = bisect_left(days, first_day)
    if len(days) < 2 or first_start == len(days):
        return Search(days, [], set())
    findings, unanchored = [], set()
    for target, sentiment, volume in _daily_series(database, targets, totals):
        measures: dict[Measure, DailySeries] = {"sentiment": sentiment, "volume": volume}
        for measure, series in measures.items():
            for change in find_changes(series, first_start):
                strength = hypot(sentiment.strength(change), volume.strength(change))
                findings.append(Finding(target, measure, change, strength))
        if not volume.has_yardstick:
            unanchored.add(target)
    confirmed = _confirmed(database, days, findings, number_of_tests(len(days) - first_start))
    return Search(days, _ranked_turns(confirmed), unanchored)


def sentiment_around(
    database: Database, days: list[str], changes: Sequence[tuple[str, Change]]
) -> tuple[Sentiment, list[tuple[int | None, int | None]]]:
    """Work out the net sentiment after and before each change, given with its target.

    Return it with each change's two row numbers in it, which are None for a side with no post.
    """
    stretches = [
        {"period": 2 * number + side, "target": target, "since": days[first], "last": days[end - 1]}
        for number, (target, change) in enumerate(changes)
        for side, (first, end) in enumerate([change[1:3], change[:2]])
    ]
    database.create("stretches", pa.Table.from_pylist(stretches))
    sentiment = sentiment_of(
        database,
        """select votes.*, period from votes join stretches using (target)
        where day between since and last""",
    )
    rows = {period: row for row, period in enumerate(sentiment.totals["period"].to_pylist())}
    return sentiment, [(rows.get(2 * n), rows.get(2 * n + 1)) for n in range(len(changes))]


def _daily_series(
    database: Database, targets: Sequence[str], totals: dict[str, int]
) -> Iterator[tuple[str, SentimentSeries, VolumeSeries]]:
    """Yield the two series of each target that any post names. `totals` has each day's posts.

    A day's variance is that of stats/intervals.py, with the variances between authors and between
    texts taken from all days together, as a thin day cannot show its own.
    """
    database.create_list("searched", targets)
    searched = "from votes where target in (from searched)"
    if not database.rows(f"select 1 {searched} limit 1"):
        return
    overall = sentiment_of(database, f"select *, 0 as period {searched}")
    daily = sentiment_of(database, f"select *, day as period {searched}")
    texts = database.table(f"""
        with first_posts as (
            select day, target, first(author order by created_at, post_id) as author
            {searched} group by day, target, text_key
        ), by_author as (
            select day, target, least(count(*), {MOST_TEXTS_OF_AN_AUTHOR}) as texts
            from first_posts group by day, target, author
        )
        select sum(texts)::bigint as texts from by_author group by day, target order by day, target
    """)["texts"].to_numpy()
    days = np.array(list(totals))
    weekdays = np.array([date.fromisoformat(day).weekday() for day in totals])
    positions = days.searchsorted(daily.totals["period"].to_pylist())
    names = daily.totals["target"].to_numpy(zero_copy_only=False)
    net = daily.net
    for row, target in enumerate(overall.totals["target"].to_pylist()):
        of_authors = overall.net.of_authors[row]
        of_texts = max(overall.net.of_texts[row], LEAST_VOTE_VARIANCE - of_authors)
        variances = of_authors * net.related + of_texts * net.same_text
        columns = np.zeros((5, len(days)))
        is_own = names == target
        columns[:, positions[is_own]] = [
            column[is_own] for column in (net.mean, variances, net.posts, net.authors, texts)
        ]
        means, variances, posts, authors, own_texts = columns
        yield (
            target,
            SentimentSeries(means, variances, authors, weekdays),
            VolumeSeries(own_texts, np.array(list(totals.values())) - posts, weekdays),
        )


def _confirmed(
    database: Database, days: list[str], findings: list[Finding], tests: int
) -> list[Finding]:
    """Drop each change in sentiment that `tdsc compare` does not find, allowing for `tests` tries.

    The others get the larger of their two p-values.
    """
    kept = [finding for finding in findings if finding.measure == "volume"]
    proposed = [finding for finding in findings if finding.measure == "sentiment"]
    if not proposed:
        return kept
    sentiment, rows = sentiment_around(database, days, [(x.target, x.change) for x in proposed])
    tested = Pairs(database, sentiment, cast(list[tuple[int, int]], rows)).differences()
    for finding, difference, p in zip(proposed, tested.difference, tested.p() * tests, strict=True):
        change = finding.change
        if p <= CHANCE_OF_ANY_FALSE_TURNING_POINT and difference * change.z > 0:
            kept.append(finding._replace(change=change._replace(p=max(change.p, float(p)))))
    return kept


def _ranked_turns(findings: list[Finding]) -> list[Turn]:
    """Join the findings of one event, and return each target's most marked turning points."""
    by_target = defaultdict[str, list[Turn]](list)
    for finding in sorted(findings, key=lambda finding: -finding.strength):
        turns = by_target[finding.target]
        event = next((turn for turn in turns if turn.includes(finding)), None)
        if event:
            event.findings.append(finding)
        else:
            turns.append(Turn([finding]))
    return [turn for turns in by_target.values() for turn in turns[:MOST_TURNING_POINTS]]
