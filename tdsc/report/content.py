"""Gathers all that a report says. Its figures are those of `analysis`, and are not yet rounded."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.audit_results import audit_rows
from tdsc.analysis.movers import DAYS_BEFORE_A_MOVE, Mover, movers_on
from tdsc.analysis.post_filter import PostFilter
from tdsc.analysis.rising_names import DAYS_BEFORE_A_RISE, RisingName, rising_names
from tdsc.analysis.target_names import stored_name, watched_names
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import Votes, load_votes
from tdsc.analysis.why.changes_of_many import Changes, changes_of, first_day_searched
from tdsc.analysis.why.topics import topics_on
from tdsc.report.days import ReportDays
from tdsc.report.groups import Groups, largest_groups
from tdsc.report.periods import Period, first_day_needed, periods_of
from tdsc.report.quotes import Quotes, quotes_of
from tdsc.report.series import Series, series_of
from tdsc.report.shown_targets import arrange, main_targets
from tdsc.report.topics import TopicTable, topic_tables
from tdsc.report.unwatched_targets import check_recall
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.audits import Audits
from tdsc.store.history.run_log import Run, read_runs
from tdsc.store.history.unusual_runs import has_enough_history
from tdsc.store.reader import Store

MOST_TARGETS_TESTED_FOR_A_MOVE = 500
RUNS_SHOWN = 7


class Content(NamedTuple):
    """Everything that the page shows."""

    days: list[str]
    where: PostFilter
    notices: list[str]
    new_rules: list[str]
    """The days that were read under other versions of tdsc's input rules than the day before."""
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
    folded: list[str]
    """The targets that are not on the watchlist, which the page folds away."""
    silent: list[str]
    """The targets, asked for or else on the watchlist, that no post names."""
    periods: list[Period]
    by: str | None
    groups: Groups
    series: dict[str, Series]
    """By the length of a step: "hour", "day" or "week"."""
    notes_on_hours: list[str]
    audits: dict[str, dict[str, Any]]
    """By target, its row of `audit_rows`."""
    movers: list[Mover]
    compared: list[str]
    """The targets that were tested for a move."""
    changes: Changes
    topics: dict[str, TopicTable]
    """By the name of a period."""
    rising: list[RisingName]
    quotes: Quotes
    runs: list[tuple[Run, bool]]
    """The latest runs, each with whether it was checked against earlier ones."""


def content_of(report_days: ReportDays, names: Sequence[str], by: str | None = None) -> Content:
    """Work out all that a report says on these days, for the named targets or else the main ones.

    The main ones are the watchlist's, the most talked about, and those that moved on the last day.
    `by` names a column by whose values the chart can be split.
    """
    store = report_days.store
    days = report_days.days
    timezone = store.settings.timezone
    watched = watched_names(store)
    asked = list(dict.fromkeys(stored_name(name, store.watchlist) for name in names))
    chosen = asked or watched

    daily, last_day, days_before = _daily_figures(report_days, {*watched, *asked})
    main = main_targets(daily, asked, store)
    unwatched = [target for target in asked if target not in watched]
    notices = report_days.notices + check_recall(store, days, unwatched)
    movers, compared = _movers(report_days, last_day, asked, chosen)
    topics = topics_on(store.watchlist)
    shown = arrange(main, [mover.target for mover in movers], chosen, topics)

    report_range = TimeRange.between(days[0], days[-1], timezone)
    earliest = min(first_day_needed(days), first_day_searched(store, days[0]))
    with_earlier_days = TimeRange.between(earliest, days[-1], timezone)
    loaded = [*shown.names, *topics]
    with load_votes(store, with_earlier_days, loaded, by, where=report_days.where) as votes:
        by_topic = topic_tables(votes, days, shown, topics)
        week = report_days.days_before_last(DAYS_BEFORE_A_MOVE)
        changes = changes_of(votes, shown.names, days, {mover.target: week for mover in movers})
        votes.set_range(report_range)
        groups = largest_groups(votes)
        votes.set_range(with_earlier_days)
        periods = periods_of(votes, days, shown)
        votes.set_range(report_range)
        [(has_authors,)] = votes.database.rows("select bool_or(day_has_authors) from votes")
        series = series_of(votes, days, groups.charted)
        quotes = quotes_of(votes, [period.first_day for period in periods], series.get("hour"))
        audits = _audits_by_target(votes)
    posts_by_day = list(map(report_days.posts_on, days))
    return Content(
        days=days,
        where=report_days.where,
        notices=notices,
        new_rules=[day for day in store.manifest.days_of_new_rules() if day in days],
        timezone=timezone,
        model=store.settings.model_name or store.settings.model,
        model_fingerprint=store.settings.model_fingerprint,
        posts=sum(posts_by_day),
        posts_of_last_day=posts_by_day[-1],
        has_authors=has_authors is not False,  # it is None if there are no votes
        only_watchlist=store.settings.only_watchlist,
        skip_self_mentions=store.settings.skip_self_mentions,
        watched=watched,
        targets=shown.names,
        folded=shown.folded,
        silent=sorted(set(chosen).difference(daily["target"].unique().to_pylist())),
        periods=periods,
        by=votes.by,
        groups=groups,
        series=series,
        notes_on_hours=votes.notes,
        audits=audits,
        movers=movers,
        compared=compared,
        changes=changes,
        topics=by_topic,
        rising=rising_names(last_day, days_before, watched),
        quotes=quotes,
        runs=_latest_runs(store),
    )


def _daily_figures(
    report_days: ReportDays, always_include: set[str]
) -> tuple[pa.Table, pa.Table, pa.Table]:
    """Return rows of `target_sentiment` for the report's days, its last day, and the days before.

    The days before are the baseline for finding names whose use rose on the last day. Of each day,
    only the most talked about targets are read, and those in `always_include`.
    """
    days = report_days.days
    earlier_days = report_days.days_before_last(DAYS_BEFORE_A_RISE)
    rows = report_days.read_target_sentiment(sorted({*earlier_days, *days}), always_include)
    return (
        rows.filter(pc.field("date") >= days[0]),
        rows.filter(pc.field("date") >= days[-1]),
        rows.filter(pc.is_in(rows["date"], pa.array(earlier_days, pa.string()))),
    )


def _movers(
    report_days: ReportDays, last_day: pa.Table, asked: list[str], chosen: Collection[str]
) -> tuple[list[Mover], list[str]]:
    """Find the targets whose net sentiment on the report's last day differs from the week before.

    Return them, and the targets that were tested. `last_day` has that day's `target_sentiment`. If
    the user `asked` for targets, only they are tested. The `chosen` ones, which are those asked for
    or else the watchlist's, are tested and listed before any others.
    """
    with_enough_authors = last_day.filter(pc.field("authors") >= LEAST_AUTHORS)["target"]
    targets = [target for target in with_enough_authors.to_pylist() if not asked or target in asked]
    targets.sort(key=lambda target: target not in chosen)
    week = report_days.days_before_last(DAYS_BEFORE_A_MOVE)
    if not (targets and week):
        return [], []
    store = report_days.store
    day = report_days.days[-1]
    times = TimeRange.between(week[0], day, store.settings.timezone)
    tested = targets[:MOST_TARGETS_TESTED_FOR_A_MOVE]
    with load_votes(store, times, tested, where=report_days.where) as votes:
        return movers_on(day, votes, first=chosen)


def _audits_by_target(votes: Votes) -> dict[str, dict[str, Any]]:
    """Return the audit's results for each loaded target that a labelled sample covers."""
    audits = Audits.read(votes.store)
    if not len(audits.labelled):
        return {}
    rows = audit_rows(votes, audits, width=2)  # any width will do: the page asks for no more labels
    return {row["target"]: row for row in rows.to_pylist()}


def _latest_runs(store: Store) -> list[tuple[Run, bool]]:
    """Return the store's last few runs, each with whether it was checked for being unusual.

    That check compares a run with earlier ones, so it is made only once there are enough of those.
    """
    runs = read_runs(store)
    return [
        (runs[place], has_enough_history(runs[:place])) for place in range(len(runs))[-RUNS_SHOWN:]
    ]
