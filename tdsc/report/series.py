"""Each target's figures by the hour, the day and the week, whole and for each group."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from tdsc.analysis.standings import standings_of
from tdsc.analysis.table import sentiment_per
from tdsc.analysis.time_range import TimeRange, name_of_hour, name_of_period
from tdsc.analysis.votes import NoTimes, Votes
from tdsc.report.days import days_before, days_between

MOST_GROUPS = 6
NO_VALUE = "(none)"
POINTS_BY_THE_HOUR = 40_000

Point = tuple[int, float, float | None, float | None, int, int]
"""The period's place on the axis, net sentiment, its interval, posts and authors."""


class Series(NamedTuple):
    """`axis` has every period's name, first day and last day. `points` are by target and group.

    The group None is the whole.
    """

    axis: list[tuple[str, str, str]]
    points: dict[tuple[str, str | None], list[Point]]


def largest_groups(votes: Votes) -> tuple[list[str], int]:
    """And how many groups there are."""
    rows = votes.database.rows("select part from votes group by part order by count(*) desc, part")
    if rows == [(None,)]:
        return [], 0
    return [group or NO_VALUE for (group,) in rows[:MOST_GROUPS]], len(rows)


def series_of(votes: Votes, days: list[str], groups: list[str]) -> dict[str, Series]:
    """By the length of a period. There are no hours if no post has a time of day."""
    days, times = days_between(days[0], days[-1]), votes.times
    weeks: dict[str, list[str]] = defaultdict(list)
    for day in days:
        weeks[name_of_period(day, "week")].append(day)
    series = {
        "day": _series(votes, "day", [(day, day, day) for day in days], groups),
        "week": _series(votes, "week", [(x, own[0], own[-1]) for x, own in weeks.items()], groups),
    }
    latest = TimeRange.between(_first_day_by_the_hour(votes) or days[0], days[-1], times.zone.key)
    with suppress(NoTimes):
        votes.narrow(latest, cut_days=latest.among(days))
        series["hour"] = _series(votes, "hour", _hours(latest), groups)
    votes.narrow(times)
    return series


def _series(votes: Votes, per: str, axis: list[tuple[str, str, str]], groups: list[str]) -> Series:
    place, points = {name: index for index, (name, _, _) in enumerate(axis)}, defaultdict(list)
    for is_split in {False, bool(groups)}:
        periods, sentiment = sentiment_per(votes, per, is_split)
        names, parts = (periods[x].to_pylist() for x in ("name", "part"))
        for name, part, x in zip(names, parts, standings_of(sentiment), strict=True):
            if (group := (part or NO_VALUE) if is_split else None) in (None, *groups):
                figures = x.net_sentiment, x.ci_low, x.ci_high, x.posts, x.authors
                points[x.target, group].append((place[name], *figures))
    return Series(axis, points)


def _first_day_by_the_hour(votes: Votes) -> str | None:
    """None if the hours of all days fit in the page."""
    twice = 2 if votes.by else 1
    [(too_early, last)] = votes.database.rows(f"""
        select max(day) filter (points > {POINTS_BY_THE_HOUR}), max(day) from (
            select day, sum({twice} * count(distinct (target, part, hour(created_at))))
                over (order by day desc) as points
            from votes group by day
        )
    """)
    return too_early and min(days_before(too_early, -1), last)


def _hours(times: TimeRange) -> list[tuple[str, str, str]]:
    step = timedelta(minutes=30)
    moments = (times.start + step * count for count in range((times.end - times.start) // step))
    names = dict.fromkeys(name_of_hour(moment, times.zone) for moment in moments)
    return [(name, name.partition("T")[0], name.partition("T")[0]) for name in names]
