"""The periods that the page offers, each with its ranking and its tested differences."""

from itertools import combinations
from typing import Any, NamedTuple

import pyarrow as pa

from tdsc.analysis.compare import describe_pairs, describe_sides
from tdsc.analysis.pairs import Pairs
from tdsc.analysis.sentences import sentences_of
from tdsc.analysis.standings import Standing, standings_of
from tdsc.analysis.votes import Votes
from tdsc.report.days import days_before
from tdsc.store.daily_sentiment import Sentiment, sentiment_of

DAYS_IN_A_PERIOD = {"Last day": 1, "Last 7 days": 7, "Last 30 days": 30}
ALL_DAYS = "All days"

_PeriodAndTarget = tuple[str, str]


class Period(NamedTuple):
    """A span of days that the reader can choose, such as "Last 7 days", with its figures.

    It ends on the report's last day. Each comparison is two sentences: the model's result, and the
    audit's.
    """

    name: str
    first_day: str
    before: tuple[str, str] | None
    """The first and last day of the period before it."""
    ranking: list[Standing]
    audits: dict[str, dict[str, Any]]
    """By target, its figures with their audit."""
    changes: dict[str, tuple[str, str]]
    """By target, its comparison with the period before."""
    differences: dict[tuple[str, str], tuple[str, str]]
    """By two targets in sorted order, their comparison."""


def first_day_needed(days: list[str]) -> str:
    """Return the first day to load, so that each period of a report has the one before it too.

    `days` are the report's. A period is a span such as its last 30 days.
    """
    longest = max(DAYS_IN_A_PERIOD.values())
    return min(days_before(days[-1], 2 * longest - 1), days[0])


def periods_of(votes: Votes, days: list[str], rivals: list[str]) -> list[Period]:
    """Rank and compare the targets over the report's last day, 7 days, 30 days and all `days`.

    Of the first three periods, only those shorter than the report are given. Each target is
    compared with itself in the period before, and each of the targets in `rivals` with each other
    one. `votes` must reach back to `first_day_needed`.
    """
    spans = _spans(days, votes.store.days()[0])
    sentiment = _sentiment_of_spans(votes, spans)
    totals = sentiment.totals
    keys = list(zip(totals["period"].to_pylist(), totals["target"].to_pylist(), strict=True))
    rows = {key: row for row, key in enumerate(keys)}
    periods = {
        name: Period(name, spans[name][0], spans.get(_span_before(name)), [], {}, {}, {})
        for name in (*DAYS_IN_A_PERIOD, ALL_DAYS)
        if name in spans
    }
    sides = describe_sides(votes, sentiment, [target for _, target in keys])
    for (name, target), standing, side in zip(
        keys, standings_of(sentiment), sides.rows, strict=True
    ):
        if name in periods:
            periods[name].ranking.append(standing)
            periods[name].audits[target] = side
    for period in periods.values():
        period.ranking.sort(key=lambda standing: standing.rank)

    wanted = _comparisons_wanted(list(periods), votes.targets, rivals)
    possible = [(one, other) for one, other in wanted if one in rows and other in rows]
    pairs = Pairs(votes.database, sentiment, [(rows[one], rows[other]) for one, other in possible])
    for ((name, one), (_, other)), pair in zip(possible, describe_pairs(sides, pairs), strict=True):
        if one == other:
            after, before = pair["sides"]
            pair["sides"] = [after | {"name": "after"}, before | {"name": "before"}]
            periods[name].changes[one] = sentences_of(pair, is_change=True)
        else:
            periods[name].differences[one, other] = sentences_of(pair, is_change=False)
    return list(periods.values())


def _spans(days: list[str], first_stored_day: str) -> dict[str, tuple[str, str]]:
    """Return the first and last day of each period that the report offers, by its name.

    Each period but "All days" also has an entry for the span just before it, to compare it with.
    """
    spans = {}
    for name, length in DAYS_IN_A_PERIOD.items():
        first = days_before(days[-1], length - 1)
        if first > days[0]:
            spans[name] = first, days[-1]
            first_before = max(days_before(first, length), first_stored_day)
            spans[_span_before(name)] = first_before, days_before(first, 1)
    spans[ALL_DAYS] = days[0], days[-1]
    return spans


def _sentiment_of_spans(votes: Votes, spans: dict[str, tuple[str, str]]) -> Sentiment:
    """Work out each target's figures in each span of days, with the span's name as the period.

    `spans` has the first and last day of each, by name.
    """
    columns = {
        "period": list(spans),
        "since": [first for first, _ in spans.values()],
        "until": [last for _, last in spans.values()],
    }
    votes.database.create("spans", pa.table(columns))
    return sentiment_of(votes.database, "from votes join spans on day between since and until")


def _comparisons_wanted(
    periods: list[str], targets: list[str], rivals: list[str]
) -> list[tuple[_PeriodAndTarget, _PeriodAndTarget]]:
    """List the comparisons that the report makes, each as two (period, target) pairs.

    In every period, each target is compared with itself in the span before, and each of the targets
    in `rivals` with each other one.
    """
    changes = [
        ((period, target), (_span_before(period), target))
        for period in periods
        for target in targets
    ]
    differences = [
        ((period, one), (period, other))
        for period in periods
        for one, other in combinations(sorted(rivals), 2)
    ]
    return changes + differences


def _span_before(period: str) -> str:
    """Return the name of the span of days just before this period."""
    return f"before {period}"
