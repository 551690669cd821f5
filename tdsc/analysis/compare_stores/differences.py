"""Works out the difference in net sentiment between two stores, overall and day by day."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.post_filter import PostFilter
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.records import LABELS
from tdsc.stats.differences import Differences
from tdsc.store.reader import Store

LEAST_DAYS_FOR_AN_INTERVAL = 5

_DailySums = dict[str, np.ndarray]
"""For "posts", "net" and each label, an array with its sum on each of the compared days."""


def daily_counts(store: Store, days: list[str], where: PostFilter) -> pa.Table:
    """Return the number of posts, in all and under each label, for each of these days and targets.

    `net` is the positive posts minus the negative ones, and `day` is an index into `days`. The
    counts mean the same in every format of a store, which `net_sentiment` does not.
    """
    rows = _counted_from_votes(store, days, where) if where else _stored_counts(store, days)
    return rows.append_column("net", pc.subtract(rows["positive"], rows["negative"]))


def _stored_counts(store: Store, days: list[str]) -> pa.Table:
    """Return the counts of all posts, which the store has ready."""
    tables = store.read_sentiment(days, ["target", "posts", *LABELS])
    return pa.concat_tables(
        table.append_column("day", pa.repeat(place, len(table)))
        for place, table in enumerate(tables)
    )


def _counted_from_votes(store: Store, days: list[str], where: PostFilter) -> pa.Table:
    """Return the same counts for only the posts that the filter admits."""
    times = TimeRange.between(days[0], days[-1], store.settings.timezone)
    labels = ", ".join(f"count(*) filter (label = '{label}') as {label}" for label in LABELS)
    with load_votes(store, times, where=where) as votes:
        votes.database.create("places", pa.table({"day": days, "place": range(len(days))}))
        return votes.database.table(f"""
            select target, count(*) as posts, {labels}, place as day
            from votes join places using (day) group by target, place
        """)


def rows_of_target(counts: pa.Table, target: str | None) -> pa.Table:
    """Return the target's rows, or no rows for None."""
    return counts[:0] if target is None else counts.filter(pc.field("target") == target)


def compare_counts(
    days: list[str],
    old_counts: pa.Table,
    new_counts: pa.Table,
    names: tuple[str | None, str | None],
) -> dict[str, Any]:
    """Test the difference in net sentiment between two stores, given their daily counts of labels.

    The result also has each store's totals and its figures day by day. The counts are rows of
    `daily_counts`. `names` are what the target is called in the old store and in the new one.
    """
    old = _sum_by_day(old_counts, days)
    new = _sum_by_day(new_counts, days)
    old_name, new_name = names
    return {
        **_test_difference(old, new),
        "daily_change": _mean_daily_change(old, new),
        "sides": [_describe_side(old_name, old), _describe_side(new_name, new)],
        "series": _series(days, old, new),
    }


def _sum_by_day(counts: pa.Table, days: list[str]) -> _DailySums:
    """Add up the counts of all targets for each day."""
    places = counts["day"].to_numpy()
    return {
        column: np.bincount(places, counts[column].to_numpy(), len(days))
        for column in ("posts", *LABELS, "net")
    }


def _test_difference(old: _DailySums, new: _DailySums) -> dict[str, float | None]:
    """Return the new net sentiment minus the old, with its interval and p-value over paired days.

    For these posts the difference is exact. The interval is for other days like these: each net
    sentiment is a ratio of sums over days, which is linearised. A figure is None if either store
    has too few days with posts for it.
    """
    result: dict[str, float | None] = dict.fromkeys(["difference", "ci_low", "ci_high", "p"])
    fewest_days = min(np.count_nonzero(old["posts"]), np.count_nonzero(new["posts"]))
    if not fewest_days:
        return result
    difference = _net_sentiment(new) - _net_sentiment(old)
    result["difference"] = difference
    if fewest_days < LEAST_DAYS_FOR_AN_INTERVAL:
        return result
    days = np.count_nonzero(old["posts"] + new["posts"])
    squares = ((_influence_of_days(new) - _influence_of_days(old)) ** 2).sum()
    variance = max(days / (days - 1) * squares, 1e-12)
    tested = Differences(np.array([difference]), np.array([variance]), np.array([days - 1]))
    [low], [high] = tested.interval()
    [p] = tested.p()
    return result | {"ci_low": float(low), "ci_high": float(high), "p": float(p)}


def _net_sentiment(sums: _DailySums) -> float:
    """Return the net sentiment over all days."""
    return float(sums["net"].sum() / sums["posts"].sum())


def _influence_of_days(sums: _DailySums) -> np.ndarray:
    """Return how far each day pulls the net sentiment over all days, to first order."""
    return (sums["net"] - _net_sentiment(sums) * sums["posts"]) / sums["posts"].sum()


def _daily_net_sentiment(sums: _DailySums) -> np.ndarray:
    """Return each day's net sentiment, or NaN for a day with no posts."""
    unknown = np.full(len(sums["posts"]), np.nan)
    return np.divide(sums["net"], sums["posts"], out=unknown, where=sums["posts"] > 0)


def _mean_daily_change(old: _DailySums, new: _DailySums) -> float | None:
    """Return the mean absolute difference between two stores' daily net sentiment.

    A day is weighted by its posts in the store that has fewer. Return None if no day has posts in
    both.
    """
    changes = _daily_net_sentiment(new) - _daily_net_sentiment(old)
    has_both = ~np.isnan(changes)
    if not has_both.any():
        return None
    weights = np.minimum(old["posts"], new["posts"])
    return float(np.average(abs(changes[has_both]), weights=weights[has_both]))


def _describe_side(name: str | None, sums: _DailySums) -> dict[str, Any]:
    """Return one store's posts, net sentiment and shares of labels over all days."""
    posts = int(sums["posts"].sum())

    def mean_of(column: str) -> float | None:
        return float(sums[column].sum() / posts) if posts else None

    shares = {f"share_{label}": mean_of(label) for label in LABELS}
    return {"name": name, "posts": posts, "net_sentiment": mean_of("net"), **shares}


def _series(days: list[str], old: _DailySums, new: _DailySums) -> list[dict[str, Any]]:
    """Return the old and new posts and net sentiment of each day on which either has posts."""
    nets = [_daily_net_sentiment(old), _daily_net_sentiment(new)]
    return [
        {
            "date": day,
            "posts": [int(old["posts"][place]), int(new["posts"][place])],
            "net_sentiment": [None if np.isnan(net[place]) else float(net[place]) for net in nets],
        }
        for place, day in enumerate(days)
        if old["posts"][place] or new["posts"][place]
    ]
