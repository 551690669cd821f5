"""Whether two targets differ, or the groups of a column, or the times before and after a moment."""

from collections.abc import Sequence
from datetime import date
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.analysis.audited_figures import Audit, audit_of
from tdsc.analysis.pairs import Pairs
from tdsc.analysis.reasons import Reasons, reasons_for
from tdsc.analysis.time_range import TimeRange, typed_moment
from tdsc.analysis.votes import Votes, load_votes
from tdsc.errors import InputError
from tdsc.stats.audited import audited_differences
from tdsc.stats.differences import Differences, differences, holm
from tdsc.store.daily_sentiment import Sentiment, sentiment_of, with_nulls
from tdsc.store.layout import Store

MOST_GROUPS = 8

Row = dict[str, Any]


class Sides(NamedTuple):
    """What a comparison says of each row of a `Sentiment`."""

    rows: list[Row]
    audit: Audit


class Comparison(NamedTuple):
    """Each of `pairs` has a difference and its two `sides`, the first less the second."""

    targets: list[str]
    pairs: list[Row]
    notes: list[str]


def compare_targets(store: Store, times: TimeRange, one: str, other: str) -> Comparison:
    with load_votes(store, times, [one, other]) as votes:
        if not votes.targets[1:]:
            raise InputError(f"{one} and {other} are one target. Give --against another.")
        sentiment = sentiment_of(votes.database, "select *, 0 as period from votes")
        names = sentiment.totals["target"].to_pylist()
        if silent := [target for target in votes.targets if target not in names]:
            raise InputError(
                f"{silent[0]}: no post in that range names it, so nothing is compared."
            )
        first, second = map(names.index, votes.targets)
        pairs = Pairs(votes.database, sentiment, [(first, second)])
        return _compared(votes, sentiment, names, pairs)


def compare_groups(store: Store, times: TimeRange, target: str, by: str) -> Comparison:
    """Every pair among the largest groups, the two largest first."""
    with load_votes(store, times, [target], by) as votes:
        sentiment = sentiment_of(
            votes.database, "select *, part as period from votes where part is not null"
        )
        names = sentiment.totals["period"].to_pylist()
        if not names[1:]:
            raise InputError(
                f"{votes.targets[0]}: its posts in that range have {'one' if names else 'no'} "
                f"value of {votes.by}{''.join(f' ({x})' for x in names)}, so nothing is compared."
            )
        largest = np.argsort(-sentiment.net.posts, kind="stable")[:MOST_GROUPS].tolist()
        if names[MOST_GROUPS:]:
            votes.notes.append(f"Of {len(names):,} groups, the {MOST_GROUPS} largest are compared.")
        [(ungrouped,)] = votes.database.rows("select count(*) from votes where part is null")
        if ungrouped:
            votes.notes.append(f"Posts left out, as they have no {votes.by}: {ungrouped:,}")
        rows = [(min(pair), max(pair)) for pair in combinations(largest, 2)]
        return _compared(votes, sentiment, names, Pairs(votes.database, sentiment, rows))


def compare_times(store: Store, times: TimeRange, target: str, split_at: str | date) -> Comparison:
    """After less before, and why."""
    moment = typed_moment(split_at, times.zone)
    with load_votes(store, times, [target], cut_days=times.days_cut_by(moment)) as votes:
        votes.database.create("split", pa.table({"moment": [moment]}))
        periods = "select votes.*, if(created_at < moment, 'before', 'after') as period"
        sentiment = sentiment_of(votes.database, f"{periods} from votes, split")
        names = sentiment.totals["period"].to_pylist()
        if not names[1:]:
            side = "after" if "before" in names else "before"
            raise InputError(
                f"{votes.targets[0]}: no post in that range names it {side} {split_at}, "
                "so nothing is compared."
            )
        pairs = Pairs(votes.database, sentiment, [(names.index("after"), names.index("before"))])
        comparison = _compared(votes, sentiment, names, pairs)
        comparison.pairs[0]["why"] = _as_row(*reasons_for(votes, pairs))
        return comparison


def sides_of(votes: Votes, sentiment: Sentiment, names: Sequence[str]) -> Sides:
    audit, net = audit_of(votes, sentiment), sentiment.net
    columns = {
        "name": pa.array(names, pa.string()),
        "posts": net.posts,
        "authors": net.authors,
        "net_sentiment": net.mean,
        **dict(zip(["ci_low", "ci_high"], map(with_nulls, net.interval()), strict=True)),
        **audit.columns(),
    }
    return Sides(pa.table(columns).to_pylist(), audit)


def compared(sides: Sides, pairs: Pairs) -> list[Row]:
    if not len(pairs.one_rows):
        return []
    covariance, estimates = pairs.covariance(), sides.audit.estimates
    audited = audited_differences(
        estimates.take(pairs.one_rows),
        estimates.take(pairs.other_rows),
        covariance / np.sqrt(pairs.one.variance * pairs.other.variance),
    )
    columns = _columns(differences(pairs.one, pairs.other, covariance), "difference", "")
    rows = pa.table(columns | _columns(audited, "difference_audited", "audited_")).to_pylist()
    for row, one, other in zip(rows, pairs.one_rows, pairs.other_rows, strict=True):
        row["sides"] = [sides.rows[one], sides.rows[other]]
    return rows


def _compared(votes: Votes, sentiment: Sentiment, names: Sequence[str], pairs: Pairs) -> Comparison:
    votes.note_unwatched()
    return Comparison(
        votes.targets, compared(sides_of(votes, sentiment, names), pairs), votes.notes
    )


def _columns(found: Differences, name: str, prefix: str) -> dict[str, pa.Array]:
    values = *found.interval(), found.p(), holm(found.p())
    names = (prefix + x for x in ("ci_low", "ci_high", "p", "p_adjusted"))
    columns = {name: found.difference, **dict(zip(names, values, strict=True))}
    return {name: with_nulls(column) for name, column in columns.items()}


def _as_row(reasons: Reasons) -> Row:
    return reasons._asdict() | {"most_repeated": [x._asdict() for x in reasons.most_repeated]}
