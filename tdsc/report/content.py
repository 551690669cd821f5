"""Gathers all that a report says. Its figures are those of `analysis`, and are not yet rounded."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.audit_results import audit_rows
from tdsc.analysis.compare import Row
from tdsc.analysis.movers import DAYS_BEFORE_A_MOVE, Mover, movers_on
from tdsc.analysis.rising_names import DAYS_BEFORE_A_RISE, Rising, rising
from tdsc.analysis.targets import spelled_as_stored
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.report.choosing import check_recall, rivals_among, shown_targets
from tdsc.report.days import ReportDays
from tdsc.report.periods import Period, first_day_needed, periods_of
from tdsc.report.quotes import Quote, strongest_quotes
from tdsc.report.series import Series, largest_groups, series_of
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.audits import Audits
from tdsc.store.run_log import Run, read_runs, was_checked

MOST_COMPARED, RUNS_SHOWN = 500, 7


class Content(NamedTuple):
    """No post names the `silent` targets. Each two of the `rivals` are compared.

    `new_rules` has the days that were read under other rules than the day before. Each of `runs`
    comes with whether it was checked against earlier ones. `audits` are by target.
    """

    days: list[str]
    notices: list[str]
    new_rules: list[str]
    timezone: str
    model: str
    model_fingerprint: str
    posts: int
    posts_of_last_day: int
    has_authors: bool
    only_watchlist: bool
    skip_self_mentions: bool
    watched: set[str]
    targets: list[str]
    rivals: list[str]
    silent: list[str]
    periods: list[Period]
    by: str | None
    groups: list[str]
    all_groups: int
    series: dict[str, Series]
    notes_on_hours: list[str]
    audits: dict[str, Row]
    movers: list[Mover]
    compared: int
    rising: list[Rising]
    quotes: list[Quote]
    runs: list[tuple[Run, bool]]


def content_of(report_days: ReportDays, names: Sequence[str], by: str | None = None) -> Content:
    store, days, notices = report_days.store, report_days.days, report_days.notices
    last, zone = days[-1], store.settings.timezone
    watched = {target.name for target in store.watchlist.targets}
    asked = spelled_as_stored(names, store.watchlist)
    before = report_days.days_before_last(DAYS_BEFORE_A_RISE)
    read = report_days.daily(sorted({*before, *days}), also={*watched, *asked})
    daily, today = (read.filter(pc.field("date") >= day) for day in (days[0], last))
    earlier = read.filter(pc.is_in(read["date"], pa.array(before, pa.string())))
    targets = shown_targets(daily, asked, store)
    rivals = rivals_among(targets, asked or watched)
    busy = today.filter(pc.field("authors") >= LEAST_AUTHORS)["target"].to_pylist()
    movers, compared = _movers(report_days, [x for x in busy if not asked or x in asked])
    targets = list(dict.fromkeys([mover.target for mover in movers] + targets))
    with load_votes(
        store, TimeRange.between(first_day_needed(days), last, zone), targets, by
    ) as votes:
        periods = periods_of(votes, days, rivals)
        votes.narrow(TimeRange.between(days[0], last, zone))
        notices += check_recall(votes, [x for x in targets if x in asked and x not in watched])
        groups, all_groups = largest_groups(votes)
        [(has_authors,)] = votes.database.rows("select bool_or(day_has_authors) from votes")
        series, quotes = series_of(votes, days, groups), strongest_quotes(votes)
        kept = Audits.read(store)
        audits = audit_rows(votes, kept, width=2).to_pylist() if len(kept.labelled) else []
    counts, runs = list(map(store.posts_on, days)), read_runs(store)
    return Content(
        days=days,
        notices=notices,
        new_rules=[day for day in store.manifest.days_of_new_rules() if day in days],
        timezone=zone,
        model=store.settings.model_name or store.settings.model,
        model_fingerprint=store.settings.model_fingerprint,
        posts=sum(counts),
        posts_of_last_day=counts[-1],
        has_authors=has_authors is not False,
        only_watchlist=store.settings.only_watchlist,
        skip_self_mentions=store.settings.skip_self_mentions,
        watched=watched,
        targets=targets,
        rivals=rivals,
        silent=sorted(set(asked or watched).difference(daily["target"].unique().to_pylist())),
        periods=periods,
        by=votes.by,
        groups=groups,
        all_groups=all_groups,
        series=series,
        notes_on_hours=votes.notes,
        audits={row["target"]: row for row in audits},
        movers=movers,
        compared=compared,
        rising=rising(today, earlier, watched),
        quotes=quotes,
        runs=[(run, was_checked(runs[:n])) for n, run in list(enumerate(runs))[-RUNS_SHOWN:]],
    )


def _movers(report_days: ReportDays, targets: list[str]) -> tuple[list[Mover], int]:
    store, last = report_days.store, report_days.days[-1]
    if not (targets and (before := report_days.days_before_last(DAYS_BEFORE_A_MOVE))):
        return [], 0
    times = TimeRange.between(before[0], last, store.settings.timezone)
    with load_votes(store, times, targets[:MOST_COMPARED]) as votes:
        return movers_on(last, votes)
