"""Answers `tdsc compare` within one store: two targets, groups of posts, or before and after."""

from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.analysis.audited_figures import AuditedFigures, audited_figures
from tdsc.analysis.pairs import Pairs
from tdsc.analysis.reasons_for_change import reasons_for
from tdsc.analysis.time_range import TimeRange, parse_moment
from tdsc.analysis.votes import Votes, load_votes
from tdsc.errors import InputError
from tdsc.stats.audited import audited_differences
from tdsc.stats.differences import Differences, differences, holm_adjusted
from tdsc.store.daily_sentiment import Sentiment, nan_to_null, sentiment_of
from tdsc.store.reader import Store

MOST_GROUPS_COMPARED = 8


class Sides(NamedTuple):
    """The sets of posts that a comparison sets against each other, such as before and after.

    `rows` has the figures of each set as they are shown, and `audit` their audited estimates.
    """

    rows: list[dict[str, Any]]
    audit: AuditedFigures


class Comparison(NamedTuple):
    """The answer to `tdsc compare`.

    Each of `pairs` has two `sides`, and a difference that is the first side minus the second.
    """

    targets: list[str]
    pairs: list[dict[str, Any]]
    notes: list[str]


def compare_targets(store: Store, times: TimeRange, one: str, other: str) -> Comparison:
    """Test the difference between two targets' net sentiment: `one` minus `other`."""
    with load_votes(store, times, [one, other]) as votes:
        if len(votes.targets) < 2:
            raise InputError(f"{one} and {other} are one target. Give --against another.")
        sentiment = sentiment_of(votes.database, "select *, 0 as period from votes")
        names = sentiment.totals["target"].to_pylist()
        for target in votes.targets:
            if target not in names:
                raise InputError(
                    f"{target}: no post in that range names it, so nothing is compared."
                )
        first, second = map(names.index, votes.targets)
        pairs = Pairs(votes.database, sentiment, [(first, second)])
        return _comparison(votes, sentiment, names, pairs)


def compare_groups(store: Store, times: TimeRange, target: str, by: str) -> Comparison:
    """Split a target's posts by the column `by`, and test the differences in net sentiment.

    Only the largest groups are compared, each with each. The pair of the two largest comes first.
    """
    with load_votes(store, times, [target], by) as votes:
        sentiment = sentiment_of(
            votes.database, "select *, part as period from votes where part is not null"
        )
        names = sentiment.totals["period"].to_pylist()
        if len(names) < 2:
            values = f"one value of {votes.by} ({names[0]})" if names else f"no value of {votes.by}"
            raise InputError(
                f"{votes.targets[0]}: its posts in that range have {values}, "
                "so nothing is compared."
            )
        if len(names) > MOST_GROUPS_COMPARED:
            votes.notes.append(
                f"Of {len(names):,} groups, the {MOST_GROUPS_COMPARED} largest are compared."
            )
        [(ungrouped,)] = votes.database.rows("select count(*) from votes where part is null")
        if ungrouped:
            votes.notes.append(f"Posts left out, as they have no {votes.by}: {ungrouped:,}")
        largest = np.argsort(-sentiment.net.posts, kind="stable")[:MOST_GROUPS_COMPARED].tolist()
        rows = [(min(pair), max(pair)) for pair in combinations(largest, 2)]
        return _comparison(votes, sentiment, names, Pairs(votes.database, sentiment, rows))


def compare_times(store: Store, times: TimeRange, target: str, split_at: str | date) -> Comparison:
    """Test the change in a target's net sentiment at a day or time: after minus before.

    The result's pair also has `why`, the parts of the change that come from the same accounts, from
    different accounts and from repeated posts.
    """
    moment = parse_moment(split_at, times.zone)
    with load_votes(store, times, [target], cut_days=times.days_cut_by(moment)) as votes:
        votes.database.create("split", pa.table({"moment": [moment]}))
        periods = "select votes.*, if(created_at < moment, 'before', 'after') as period"
        sentiment = sentiment_of(votes.database, f"{periods} from votes, split")
        names = sentiment.totals["period"].to_pylist()
        if len(names) < 2:
            empty_side = "after" if "before" in names else "before"
            raise InputError(
                f"{votes.targets[0]}: no post in that range names it {empty_side} {split_at}, "
                "so nothing is compared."
            )
        pairs = Pairs(votes.database, sentiment, [(names.index("after"), names.index("before"))])
        comparison = _comparison(votes, sentiment, names, pairs)
        [reasons] = reasons_for(votes, pairs)
        most_repeated = [text._asdict() for text in reasons.most_repeated]
        comparison.pairs[0]["why"] = reasons._asdict() | {"most_repeated": most_repeated}
        return comparison


def describe_sides(votes: Votes, sentiment: Sentiment, names: Sequence[str]) -> Sides:
    """Return the name, counts, net sentiment, interval and audit of each set of posts to compare.

    Each set is a row of `sentiment`, and `names` has a name for each.
    """
    audit = audited_figures(votes, sentiment)
    net = sentiment.net
    low, high = net.interval()
    columns = {
        "name": pa.array(names, pa.string()),
        "posts": net.posts,
        "authors": net.authors,
        "net_sentiment": net.mean,
        "ci_low": nan_to_null(low),
        "ci_high": nan_to_null(high),
        **audit.columns(),
    }
    return Sides(pa.table(columns).to_pylist(), audit)


def describe_pairs(sides: Sides, pairs: Pairs) -> list[dict[str, Any]]:
    """Test each pair's difference in net sentiment, both by the model and corrected by the audit.

    Each result has the two differences with their intervals and p-values, and under `sides` the
    figures of the two sets of posts that were compared.
    """
    if not len(pairs.one_rows):
        return []
    covariance = pairs.covariance()
    correlation = covariance / np.sqrt(pairs.one.variance * pairs.other.variance)
    estimates = sides.audit.estimates
    by_model = differences(pairs.one, pairs.other, covariance)
    by_audit = audited_differences(
        estimates.take(pairs.one_rows), estimates.take(pairs.other_rows), correlation
    )
    columns = _test_columns(by_model, "difference", prefix="")
    columns |= _test_columns(by_audit, "difference_audited", prefix="audited_")
    rows = pa.table(columns).to_pylist()
    for row, one, other in zip(rows, pairs.one_rows, pairs.other_rows, strict=True):
        row["sides"] = [sides.rows[one], sides.rows[other]]
    return rows


def _comparison(
    votes: Votes, sentiment: Sentiment, names: Sequence[str], pairs: Pairs
) -> Comparison:
    """Test the pairs of net sentiments, and return the results with the notes for the user.

    `names` has a name for each row of `sentiment`.
    """
    votes.note_unwatched()
    sides = describe_sides(votes, sentiment, names)
    return Comparison(votes.targets, describe_pairs(sides, pairs), votes.notes)


def _test_columns(tested: Differences, name: str, prefix: str) -> dict[str, pa.Array]:
    """Return columns for the differences, their intervals, and their plain and Holm's p-values.

    The differences' column is called `name`, and the others' names start with `prefix`.
    """
    low, high = tested.interval()
    p = tested.p()
    return {
        name: nan_to_null(tested.difference),
        f"{prefix}ci_low": nan_to_null(low),
        f"{prefix}ci_high": nan_to_null(high),
        f"{prefix}p": nan_to_null(p),
        f"{prefix}p_adjusted": nan_to_null(holm_adjusted(p)),
    }
