"""The JSON that the page's script draws from. Each figure is rounded here, once, to two places."""

import shlex
from collections import Counter
from typing import Any

from tdsc.report.content import Content
from tdsc.report.periods import Period
from tdsc.report.quotes import Quote
from tdsc.report.series import Series

_AUDIT_KEYS = "labels", "net_sentiment_audited", "audited_ci_low", "audited_ci_high", "unaudited"


def page_data(content: Content, quotes: list[Quote]) -> dict[str, Any]:
    """Return the data that the report's JavaScript draws from, with every figure rounded.

    `quotes` are those of the content's quoted posts that fit in the page. To save room, quotes,
    comparisons and series refer to a target by its index in `targets`.
    """
    places = {target: place for place, target in enumerate(content.targets)}
    left_out = _count_by_target_and_day(content.quotes) - _count_by_target_and_day(quotes)
    strongest_first = sorted(quotes, key=lambda quote: -quote.strength)
    data = {
        "firstDay": content.days[0],
        "lastDay": content.days[-1],
        "newRules": content.new_rules,
        "by": content.by,
        "byInShell": content.by and shlex.quote(content.by),
        "groups": content.groups,
        "rivals": content.rivals,
        "targets": [
            {
                "name": name,
                "inShell": shlex.quote(name),
                "isWatched": name in content.watched,
                "audit": content.audits.get(name),
                "daysWithPostsLeftOut": sorted(day for target, day in left_out if target == name),
            }
            for name in content.targets
        ],
        "periods": [_period_data(period, places) for period in content.periods],
        "series": {per: _series_data(series, content) for per, series in content.series.items()},
        "quotes": [(places[target], *fields) for target, *fields in strongest_first],
    }
    return _round_floats(data)


def _count_by_target_and_day(quotes: list[Quote]) -> Counter[tuple[str, str]]:
    return Counter((quote.target, quote.day) for quote in quotes)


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
        "ranking": [
            row._asdict() | {key: period.audits[row.target][key] for key in _AUDIT_KEYS}
            for row in period.ranking
        ],
        "changes": {places[target]: sentences for target, sentences in period.changes.items()},
        "differences": differences,
    }


def _series_data(series: Series, content: Content) -> dict[str, Any]:
    """Return the chart's time axis and its points, for the page's script.

    Each target has a list of points for all its posts, and then one for each group of them.
    """
    groups = [None, *content.groups]
    points = [
        [series.points.get((target, group), []) for group in groups] for target in content.targets
    ]
    return {"axis": series.axis, "points": points}


def _round_floats(value: Any) -> Any:
    """Return the value with every float in it, at any depth, rounded to two decimals."""
    if isinstance(value, dict):
        return {key: _round_floats(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_round_floats, value))
    if isinstance(value, float):
        return round(value, 2) + 0  # adding 0 turns -0.0 into 0.0
    return value
