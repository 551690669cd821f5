"""The periods that the page offers, each with its ranking and its tested differences."""

from itertools import combinations
from typing import NamedTuple

import pyarrow as pa

from tdsc.analysis.compare import Row, compared, sides_of
from tdsc.analysis.pairs import Pairs
from tdsc.analysis.sentences import sentences_of
from tdsc.analysis.standings import Standing, standings_of
from tdsc.analysis.votes import Votes
from tdsc.report.days import days_before
from tdsc.store.daily_sentiment import sentiment_of

LENGTHS = {"Last day": 1, "Last 7 days": 7, "Last 30 days": 30}
ALL_DAYS = "All days"

Sentences = tuple[str, str]


class Period(NamedTuple):
    """`before` has the first and last day of the period before. `audits` are by target.

    `changes` compare a target with that period, and `differences` two targets, in sorted order.
    """

    name: str
    first_day: str
    before: tuple[str, str] | None
    ranking: list[Standing]
    audits: dict[str, Row]
    changes: dict[str, Sentences]
    differences: dict[tuple[str, str], Sentences]


def first_day_needed(days: list[str]) -> str:
    return min(days_before(days[-1], 2 * max(LENGTHS.values()) - 1), days[0])


def periods_of(votes: Votes, days: list[str], rivals: list[str]) -> list[Period]:
    """`votes` reach back to `first_day_needed`. Each two of the `rivals` are compared."""
    last, spans = days[-1], {}
    for name, length in LENGTHS.items():
        if (first := days_before(last, length - 1)) > days[0]:
            spans[name] = first, last
            spans[_before(name)] = (
                max(days_before(first, length), votes.store.days()[0]),
                days_before(first, 1),
            )
    spans[ALL_DAYS] = days[0], last
    since, until = map(list, zip(*spans.values(), strict=True))
    votes.database.create(
        "spans", pa.table({"period": list(spans), "since": since, "until": until})
    )
    sentiment = sentiment_of(votes.database, "from votes join spans on day between since and until")
    keys = list(
        zip(*sentiment.totals.select(["period", "target"]).to_pydict().values(), strict=True)
    )
    row_of, standings = {key: row for row, key in enumerate(keys)}, standings_of(sentiment)
    names = [name for name in (*LENGTHS, ALL_DAYS) if name in spans]
    asked = [((name, x), (_before(name), x)) for name in names for x in votes.targets]
    asked += [((name, x), (name, y)) for name in names for x, y in combinations(sorted(rivals), 2)]
    asked = [pair for pair in asked if all(side in row_of for side in pair)]
    pairs = Pairs(votes.database, sentiment, [(row_of[x], row_of[y]) for x, y in asked])
    sides = sides_of(votes, sentiment, [target for _, target in keys])
    periods = {
        name: Period(name, spans[name][0], spans.get(_before(name)), [], {}, {}, {})
        for name in names
    }
    for (name, target), standing, side in zip(keys, standings, sides.rows, strict=True):
        if name in periods:
            periods[name].ranking.append(standing)
            periods[name].audits[target] = side
    for ((name, one), (_, other)), pair in zip(asked, compared(sides, pairs), strict=True):
        if one == other:
            named = zip(pair["sides"], ("after", "before"), strict=True)
            pair["sides"] = [side | {"name": word} for side, word in named]
            periods[name].changes[one] = sentences_of(pair, is_change=True)
        else:
            periods[name].differences[one, other] = sentences_of(pair, is_change=False)
    for period in periods.values():
        period.ranking.sort(key=lambda standing: standing.rank)
    return list(periods.values())


def _before(name: str) -> str:
    return f"before {name}"
