"""What the page's script draws from. Each figure is rounded here, once, to what the page shows."""

import shlex
from collections import Counter
from typing import Any

from tdsc.report.content import Content
from tdsc.report.periods import Period
from tdsc.report.quotes import Quote
from tdsc.report.series import Series

_OF_AN_AUDIT = "labels", "net_sentiment_audited", "audited_ci_low", "audited_ci_high", "unaudited"


def page_data(content: Content, quotes: list[Quote]) -> dict[str, Any]:
    """`quotes` are those that fit in the page. A target is a place in `targets`."""
    place = {target: index for index, target in enumerate(content.targets)}
    left_out = Counter(x[:2] for x in content.quotes) - Counter(x[:2] for x in quotes)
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
                "daysWithPostsLeftOut": sorted(day for x, day in left_out if x == name),
            }
            for name in content.targets
        ],
        "periods": [_period(period, place) for period in content.periods],
        "series": {per: _series(x, content) for per, x in content.series.items()},
        "quotes": [(place[x.target], *x[1:]) for x in sorted(quotes, key=lambda x: -x.strength)],
    }
    return _rounded(data)


def _period(period: Period, place: dict[str, int]) -> dict[str, Any]:
    return {
        "name": period.name,
        "firstDay": period.first_day,
        "before": period.before,
        "ranking": [
            row._asdict() | {key: period.audits[row.target][key] for key in _OF_AN_AUDIT}
            for row in period.ranking
        ],
        "changes": {place[target]: words for target, words in period.changes.items()},
        "differences": {
            " ".join(map(str, sorted(map(place.__getitem__, pair)))): words
            for pair, words in period.differences.items()
        },
    }


def _series(series: Series, content: Content) -> dict[str, Any]:
    """A target's first list of points is the whole, and the groups' follow."""
    parts = [None, *content.groups]
    points = [[series.points.get((x, part), []) for part in parts] for x in content.targets]
    return {"axis": series.axis, "points": points}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inside) for key, inside in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, 2) + 0 if isinstance(value, float) else value
