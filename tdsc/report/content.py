"""Works out all that a report says."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.report import changes
from tdsc.report.choosing import shown_targets, spelled_as_stored
from tdsc.report.quotes import Quote, quotes_of_day, within_budget
from tdsc.report.shelf import Shelf, days_before, each_day, is_among
from tdsc.store.health import Run, read_runs
from tdsc.store.intervals import LEAST_AUTHORS
from tdsc.store.votes import by_author, estimates_of, votes_of

MOST_COMPARED, MOVERS_SHOWN, RUNS_SHOWN = 500, 10, 7
PERIODS = {"Last day": 1, "Last 7 days": 7, "Last 30 days": 30}
SERIES = ("date", "net_sentiment", "ci_low", "ci_high", "posts", "authors")


class Standing(NamedTuple):
    target: str
    net_sentiment: float
    ci_low: float | None
    ci_high: float | None
    net_sentiment_by_author: float
    posts: int
    authors: int


class Period(NamedTuple):
    name: str
    first_day: str
    ranking: list[Standing]


class Content(NamedTuple):
    """`series` has the columns `SERIES` for each of `targets`."""

    days: list[str]
    timezone: str
    posts: int
    posts_of_last_day: int
    has_watchlist: bool
    targets: list[str]
    periods: list[Period]
    series: list[dict[str, list[object]]]
    movers: list[changes.Mover]
    compared: int
    rising: list[changes.Rising]
    quotes: list[Quote]
    runs: list[Run]


def content_of(shelf: Shelf, names: Sequence[str]) -> Content:
    last, watched = shelf.days[-1], {target.name for target in shelf.watchlist.targets}
    asked = spelled_as_stored(names, shelf.watchlist)
    before = shelf.days_before_last(changes.DAYS_BEFORE_A_RISE)
    read = shelf.daily(sorted({*before, *shelf.days}), also={*watched, *asked})
    daily, today = (read.filter(pc.field("date") >= day) for day in (shelf.days[0], last))
    earlier = read.filter(pc.is_in(read["date"], pa.array(before, pa.string())))
    targets = shown_targets(daily, asked, watched)
    busy = today.filter(pc.field("authors") >= LEAST_AUTHORS)["target"][:MOST_COMPARED].to_pylist()
    movers, compared = _movers(shelf, asked or busy)
    targets = list(dict.fromkeys([mover.target for mover in movers] + targets))

    def of_day(day: str) -> tuple[int, pa.Table, list[Quote]]:
        posts, mentions = shelf.posts_and_mentions(day, targets)
        return len(posts), _sums(posts, mentions), list(quotes_of_day(day, posts, mentions))

    counts, sums, quotes = zip(*each_day(of_day, shelf.days), strict=True)
    periods = [
        Period(
            name,
            first,
            _ranking([x for day, x in zip(shelf.days, sums, strict=True) if day >= first]),
        )
        for name, first in _first_days(shelf.days).items()
    ]
    return Content(
        days=shelf.days,
        timezone=shelf.store.settings.timezone,
        posts=sum(counts),
        posts_of_last_day=counts[-1],
        has_watchlist=bool(watched),
        targets=targets,
        periods=periods,
        series=[_series(daily.filter(is_among(daily, [target]))) for target in targets],
        movers=movers,
        compared=compared,
        rising=changes.rising(today, earlier, watched),
        quotes=within_budget([x for own in quotes for x in own], [x.first_day for x in periods]),
        runs=read_runs(shelf.store.folder)[-RUNS_SHOWN:],
    )


def _sums(posts: pa.Table, mentions: pa.Table) -> pa.Table:
    return by_author(votes_of(posts, mentions, ["author_key"]))


def _movers(shelf: Shelf, targets: Collection[str]) -> tuple[list[changes.Mover], int]:
    if not (before := shelf.days_before_last(changes.DAYS_BEFORE_A_MOVE)):
        return [], 0
    *earlier, now = each_day(
        lambda day: _sums(*shelf.posts_and_mentions(day, targets)), [*before, shelf.days[-1]]
    )
    movers, compared = changes.movers(now, pa.concat_tables(earlier))
    return movers[:MOVERS_SHOWN], compared


def _first_days(days: list[str]) -> dict[str, str]:
    firsts = {name: days_before(days[-1], length - 1) for name, length in PERIODS.items()}
    return {name: day for name, day in firsts.items() if day > days[0]} | {"All days": days[0]}


def _ranking(sums: list[pa.Table]) -> list[Standing]:
    targets, net = estimates_of(pa.concat_tables(sums))
    floats = (_rounded(x) for x in (net.mean, *net.interval(), net.mean_by_author))
    rows = map(Standing, targets.to_pylist(), *floats, net.posts.tolist(), net.authors.tolist())
    return sorted(rows, key=lambda row: (-row.net_sentiment, row.target))


def _series(daily: pa.Table) -> dict[str, list[object]]:
    return {
        name: _rounded(column.to_numpy())
        if pa.types.is_floating(column.type)
        else column.to_pylist()
        for name, column in zip(SERIES, daily.select(SERIES).columns, strict=True)
    }


def _rounded(values: np.ndarray) -> list:
    return pa.array(values.round(3), from_pandas=True).to_pylist()
