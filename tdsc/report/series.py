"""The chart's lines: each target's figures by the hour, day and week, whole and for each group."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from tdsc.analysis.standings import standings_of
from tdsc.analysis.table import sentiment_per
from tdsc.analysis.time_range import TimeRange, name_of_hour, name_of_period
from tdsc.analysis.votes import NoTimes, Votes
from tdsc.report.days import days_before, days_between

MOST_GROUPS_CHARTED = 6
GROUP_WITH_NO_VALUE = "(none)"
MOST_HOURLY_POINTS = 40_000
"""Hours are charted for only so many of the latest days, to keep the page small."""

_Axis = list[tuple[str, str, str]]
"""The name, first day and last day of each period along the chart."""


class ChartPoint(NamedTuple):
    """One point on a line of the chart over time. `place` is its period's index in the axis."""

    place: int
    net_sentiment: float
    ci_low: float | None
    ci_high: float | None
    posts: int
    authors: int


class Series(NamedTuple):
    """The lines of the chart over time, for one length of period: an hour, a day or a week.

    `points` are by target and group of posts. The group None stands for all the target's posts.
    """

    axis: _Axis
    points: dict[tuple[str, str | None], list[ChartPoint]]


def largest_groups(votes: Votes) -> tuple[list[str], int]:
    """Return the few commonest values of the `--by` column, and how many values there are in all.

    The chart can show a line for each. If no post has a value, there are none.
    """
    rows = votes.database.rows("select part from votes group by part order by count(*) desc, part")
    if rows == [(None,)]:
        return [], 0
    return [group or GROUP_WITH_NO_VALUE for (group,) in rows[:MOST_GROUPS_CHARTED]], len(rows)


def series_of(votes: Votes, days: list[str], groups: list[str]) -> dict[str, Series]:
    """Return the lines of the chart over time, by "day", by "week" and by "hour".

    Each target has a line for all its posts, and one for each of `groups`, which are values of the
    `--by` column. There are no hours if no post has a time of day.
    """
    days = days_between(days[0], days[-1])
    series = {
        "day": _series_per(votes, "day", [(day, day, day) for day in days], groups),
        "week": _series_per(votes, "week", _axis_of_weeks(days), groups),
    }
    whole_range = votes.times
    first_day = _first_day_with_hours(votes) or days[0]
    hourly_range = TimeRange.between(first_day, days[-1], whole_range.zone.key)
    with suppress(NoTimes):
        votes.set_range(hourly_range, cut_days=hourly_range.days_touched(days))
        series["hour"] = _series_per(votes, "hour", _axis_of_hours(hourly_range), groups)
    votes.set_range(whole_range)
    return series


def _series_per(votes: Votes, per: str, axis: _Axis, groups: list[str]) -> Series:
    """Return the chart's lines with a point for each hour, day or week, as `per` says.

    Each target has a line for all its posts, and one for its posts in each of `groups`.
    """
    places = {name: place for place, (name, _, _) in enumerate(axis)}
    points: dict[tuple[str, str | None], list[ChartPoint]] = defaultdict(list)
    for is_split in (False, True) if groups else (False,):
        periods, sentiment = sentiment_per(votes, per, is_split)
        names = periods["name"].to_pylist()
        parts = periods["part"].to_pylist()
        for name, part, row in zip(names, parts, standings_of(sentiment), strict=True):
            group = (part or GROUP_WITH_NO_VALUE) if is_split else None
            if group is None or group in groups:
                figures = row.net_sentiment, row.ci_low, row.ci_high, row.posts, row.authors
                points[row.target, group].append(ChartPoint(places[name], *figures))
    return Series(axis, points)


def _first_day_with_hours(votes: Votes) -> str | None:
    """Return the first day to chart by the hour, so that the hourly points fit in the page.

    Return None if those of all days fit. The last day always has its hours.
    """
    points_per_group = 2 if votes.by else 1  # its own, and at most one for the whole
    [(last_too_early, last_day)] = votes.database.rows(f"""
        select max(day) filter (points > {MOST_HOURLY_POINTS}), max(day) from (
            select day, sum({points_per_group} * count(distinct (target, part, hour(created_at))))
                over (order by day desc) as points
            from votes group by day
        )
    """)
    if last_too_early is None:
        return None
    return min(days_before(last_too_early, -1), last_day)


def _axis_of_weeks(days: list[str]) -> _Axis:
    """Return each week's name, with its first and last day among `days`."""
    weeks = defaultdict(list)
    for day in days:
        weeks[name_of_period(day, "week")].append(day)
    return [(name, its_days[0], its_days[-1]) for name, its_days in weeks.items()]


def _axis_of_hours(times: TimeRange) -> _Axis:
    """Return the name of each hour in the range, with its day as both first and last day."""
    step = timedelta(minutes=30)  # some clocks change by half an hour
    moments = (times.start + step * count for count in range((times.end - times.start) // step))
    names = dict.fromkeys(name_of_hour(moment, times.zone) for moment in moments)
    return [(name, name.partition("T")[0], name.partition("T")[0]) for name in names]
