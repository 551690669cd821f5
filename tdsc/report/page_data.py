"""The JSON that the page's script draws from. Each figure is rounded here, once."""

import shlex
from collections import defaultdict
from typing import Any

from tdsc.analysis.post_filter import PostFilter
from tdsc.analysis.sentences import decimals_for
from tdsc.analysis.standings import Standing
from tdsc.analysis.why.sentences import headline_of
from tdsc.report.content import Content
from tdsc.report.periods import Period, opening_period
from tdsc.report.quotes import Quote, strongest_first
from tdsc.report.series import ChartPoint, Series


def figures_data(content: Content) -> dict[str, Any]:
    """Return what the report's JavaScript draws from, but for the quoted posts.

    To save room, quotes, comparisons and series refer to a target by its index in `targets`.
    """
    places = {target: place for place, target in enumerate(content.targets)}
    data = {
        "firstDay": content.days[0],
        "lastDay": content.days[-1],
        "newRules": content.new_rules,
        "model": content.model,
        "timezone": content.timezone,
        "where": str(content.where),
        "whereInShell": _where_options(content.where),
        "by": content.by,
        "byInShell": content.by and shlex.quote(content.by),
        "groups": content.groups.listed,
        "chartedGroups": content.groups.charted,
        "targets": [
            {
                "name": name,
                "inShell": shlex.quote(name),
                "isWatched": name in content.watched,
                "isFolded": name in content.folded,
                "audit": content.audits.get(name),
                "turns": [
                    (point["date"], headline_of(point))
                    for point in content.changes.turning_points.get(name, [])
                ],
            }
            for name in content.targets
        ],
        "openingPeriod": opening_period(content.periods),
        "periods": [_period_data(period, places) for period in content.periods],
        "series": {per: _series_data(series, content) for per, series in content.series.items()},
    }
    return _round_floats(data)


def quotes_data(content: Content, kept: list[Quote]) -> dict[str, Any]:
    """Return the quoted posts that fit in the page, and for each target the days that lack some."""
    places = {target: place for place, target in enumerate(content.targets)}
    left_out = defaultdict(list)
    for target, day, positive, negative, is_of_period in content.quotes.left_out(len(kept)):
        left_out[target].append((day, positive or 0, negative or 0, int(is_of_period)))
    data = {
        "quotes": [(places[target], *fields) for target, *fields, _ in strongest_first(kept)],
        "leftOut": [left_out[target] for target in content.targets],
    }
    return _round_floats(data)


def _where_options(where: PostFilter) -> list[str]:
    """Return the options, quoted for a shell, that give another command the report's filter."""
    return [
        f"--where {shlex.quote(f'{column.name}={value}')}"
        for column, values in where.values.items()
        for value in values
    ]


def _period_data(period: Period, places: dict[str, int]) -> dict[str, Any]:
    """Return a period's ranking of targets and its comparisons in words, for the page's script.

    `places` has each target's index. A comparison of two targets is keyed by both, such as "0 3".
    """
    differences = {}
    for pair, sentences in period.differences.items():
        first, second = sorted(places[target] for target in pair)
        differences[f"{first} {second}"] = sentences
    return {
        "name": period.name,
        "firstDay": period.first_day,
        "before": period.before,
        "ranking": [row._asdict() for row in period.ranking],
        "posts": period.posts.get(False, 0),
        "foldedPosts": period.posts.get(True, 0),
        "groups": {places[target]: _group_rows(rows) for target, rows in period.groups.items()},
        "changes": {places[target]: sentences for target, sentences in period.changes.items()},
        "differences": differences,
    }


def _group_rows(standings: dict[int, Standing]) -> list[dict[str, Any]]:
    """Return a target's figures in each group, the group that likes it best first."""
    best_first = sorted(standings, key=lambda group: (standings[group].rank, group))
    return [{"group": group} | standings[group]._asdict() for group in best_first]


def _series_data(series: Series, content: Content) -> dict[str, Any]:
    """Return the chart's time axis and its points, for the page's script.

    Each target has a list of points for all its posts, and then one for each group of them.
    """

    def line(points: list[ChartPoint]) -> list[tuple[Any, ...]]:
        return [point if point.audit else point[:-1] for point in points]

    groups = [None, *content.groups.charted]
    points = [
        [line(series.points.get((target, group), [])) for group in groups]
        for target in content.targets
    ]
    return {"axis": series.axis, "points": points}


def _round_floats(value: Any) -> Any:
    """Return the value with every float in it, at any depth, rounded to two decimals.

    One that would become 0 keeps a digit, so that an interval shows whether it includes 0.
    """
    if isinstance(value, float):
        return round(value, 2) or round(value, decimals_for(value)) or 0
    if isinstance(value, (list, tuple)):
        return list(map(_round_floats, value))
    if isinstance(value, dict):
        return {key: _round_floats(item) for key, item in value.items()}
    return value
