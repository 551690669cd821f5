"""Works out all that a report says."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.pairs import Pairs
from tdsc.analysis.reasons import Reasons, reasons_for
from tdsc.analysis.targets import spelled_as_stored
from tdsc.report import changes
from tdsc.report.choosing import shown_targets
from tdsc.report.days import ReportDays, days_before, is_among
from tdsc.report.quotes import Quote, strongest_quotes, within_budget
from tdsc.report.standings import Standing, ranking, rounded, sentiment_between
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.aggregate import sentiment_of
from tdsc.store.database import Database, open_database
from tdsc.store.health import Run, read_runs

MOST_COMPARED, MOVERS_SHOWN, RUNS_SHOWN = 500, 10, 7
PERIODS = {"Last day": 1, "Last 7 days": 7, "Last 30 days": 30}
SERIES = ("date", "net_sentiment", "ci_low", "ci_high", "posts", "authors")


class Period(NamedTuple):
    name: str
    first_day: str
    ranking: list[Standing]


class Content(NamedTuple):
    """`series` has the columns `SERIES` for each of `targets`. No post names the `silent`.

    `new_rules` has the days that were read under other rules than the day before.
    """

    days: list[str]
    notices: list[str]
    new_rules: list[str]
    timezone: str
    posts: int
    posts_of_last_day: int
    has_watchlist: bool
    targets: list[str]
    silent: list[str]
    periods: list[Period]
    series: list[dict[str, list[object]]]
    movers: list[changes.Mover]
    reasons: list[Reasons]
    compared: int
    rising: list[changes.Rising]
    quotes: list[Quote]
    runs: list[Run]


def content_of(report_days: ReportDays, names: Sequence[str]) -> Content:
    last, watched = report_days.days[-1], {target.name for target in report_days.watchlist.targets}
    asked = spelled_as_stored(names, report_days.watchlist)
    before = report_days.days_before_last(changes.DAYS_BEFORE_A_RISE)
    read = report_days.daily(sorted({*before, *report_days.days}), also={*watched, *asked})
    daily, today = (read.filter(pc.field("date") >= day) for day in (report_days.days[0], last))
    earlier = read.filter(pc.is_in(read["date"], pa.array(before, pa.string())))
    targets = shown_targets(daily, asked, report_days.watchlist)
    busy = today.filter(pc.field("authors") >= LEAST_AUTHORS)["target"][:MOST_COMPARED].to_pylist()
    with open_database() as database:
        movers, compared = _movers(database, report_days, asked or busy)
        reasons = _reasons(database, [mover.target for mover in movers])
        targets = list(dict.fromkeys([mover.target for mover in movers] + targets))
        quotes: list[Quote] = []
        for _ in report_days.load_votes(database, report_days.days, targets):
            quotes += strongest_quotes(database)
        periods = [
            Period(name, first, ranking(sentiment_between(database, first, last)))
            for name, first in _first_days(report_days.days).items()
        ]
    counts = list(map(report_days.posts_on, report_days.days))
    runs = read_runs(report_days.store)[-RUNS_SHOWN:]
    warnings = runs[-1].warnings if runs and report_days.is_latest else []
    new_rules = [
        day for day in report_days.store.manifest.days_of_new_rules() if day in report_days.days
    ]
    return Content(
        days=report_days.days,
        notices=[
            *report_days.notices,
            *(f"The latest input is unlike the usual: {x}." for x in warnings),
        ],
        new_rules=new_rules,
        timezone=report_days.store.settings.timezone,
        posts=sum(counts),
        posts_of_last_day=counts[-1],
        has_watchlist=bool(watched),
        targets=targets,
        silent=sorted(set(asked or watched).difference(daily["target"].unique().to_pylist())),
        periods=periods,
        series=[_series(daily.filter(is_among(daily, [target]))) for target in targets],
        movers=movers,
        reasons=reasons,
        compared=compared,
        rising=changes.rising(today, earlier, watched),
        quotes=within_budget(quotes, [x.first_day for x in periods]),
        runs=runs,
    )


def _movers(
    database: Database, report_days: ReportDays, targets: Collection[str]
) -> tuple[list[changes.Mover], int]:
    if not (before := report_days.days_before_last(changes.DAYS_BEFORE_A_MOVE)):
        return [], 0
    last = report_days.days[-1]
    list(report_days.load_votes(database, [*before, last], targets))
    movers, compared = changes.movers(
        sentiment_between(database, last, last), sentiment_between(database, before[0], before[-1])
    )
    return movers[:MOVERS_SHOWN], compared


def _reasons(database: Database, targets: list[str]) -> list[Reasons]:
    """From the votes that `_movers` has loaded."""
    if not targets:
        return []
    is_last = "day = (select max(day) from report_votes)"
    sentiment = sentiment_of(database, f"select *, {is_last} as period from report_votes")
    rows = sentiment.totals.select(["period", "target"]).to_pylist()
    row_of = {(row["period"], row["target"]): index for index, row in enumerate(rows)}
    return reasons_for(
        Pairs(database, sentiment, [(row_of[True, x], row_of[False, x]) for x in targets])
    )


def _first_days(days: list[str]) -> dict[str, str]:
    firsts = {name: days_before(days[-1], length - 1) for name, length in PERIODS.items()}
    return {name: day for name, day in firsts.items() if day > days[0]} | {"All days": days[0]}


def _series(daily: pa.Table) -> dict[str, list[object]]:
    return {
        name: rounded(column.to_numpy())
        if pa.types.is_floating(column.type)
        else column.to_pylist()
        for name, column in zip(SERIES, daily.select(SERIES).columns, strict=True)
    }
