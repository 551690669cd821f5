"""Answers `tdsc compare` within one store: two targets, groups of posts, or before and after."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.analysis.audited_figures import AuditedFigures, audited_figures
from tdsc.analysis.column_values import Group, group_order
from tdsc.analysis.pairs import Pairs
from tdsc.analysis.post_filter import EVERY_POST, PostFilter
from tdsc.analysis.reasons_for_change import reasons_for
from tdsc.analysis.sentences import sentences_of
from tdsc.analysis.time_range import TimeRange, When, parse_moment
from tdsc.analysis.votes import Votes, load_votes
from tdsc.analysis.weighted_sentiment import WEIGHT_COLUMNS
from tdsc.analysis.weights import question_sentiment
from tdsc.errors import InputError
from tdsc.stats.audited import audited_differences
from tdsc.stats.differences import Differences, differences, holm_adjusted
from tdsc.store.daily_sentiment import Sentiment, nan_to_null
from tdsc.store.reader import Store

MOST_GROUPS_COMPARED = 8


class Sides(NamedTuple):
    """The sets of posts that a comparison sets against each other, such as before and after.

    `rows` has the figures of each set as they are shown, and `audit` their audited estimates.
    """

    rows: list[dict[str, Any]]
    audit: AuditedFigures


class ComparisonQuestion(NamedTuple):
    """What `tdsc compare` is asked of one store. It has one of `against`, `by` and `split_at`."""

    target: str
    against: str | None = None
    by: str | None = None
    split_at: When = None
    start: When = None
    end: When = None
    where: PostFilter = EVERY_POST
    weight: str | None = None


class Comparison(NamedTuple):
    """The answer to `tdsc compare`.

    Each of `pairs` has two `sides`, a difference that is the first side minus the second, and the
    `sentences` that tell it.
    """

    targets: list[str]
    pairs: list[dict[str, Any]]
    where: PostFilter
    weight: str | None
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """Return the answer as `--json` prints it, with the first pair's keys at the top."""
        first, *others = self.pairs
        asked = {"target": self.targets[0], "where": str(self.where) or None, "weight": self.weight}
        return {**asked, **first, "other_pairs": others}


def comparison_of(store: Store, question: ComparisonQuestion) -> Comparison:
    """Test the difference between two targets, the groups of a column, or after and before."""
    target, against, by, split_at, start, end, where, weight = question
    times = TimeRange.between(start, end, store.settings.timezone)
    names = [target] if against is None else [target, against]
    moment = None if split_at is None else parse_moment(split_at, times.zone)
    cut_days = times.days_cut_by(moment) if moment else []
    with load_votes(
        store, times, names, by, cut_days, where, weight, only_figures=not moment
    ) as votes:
        votes.note_unwatched()
        if against is not None:
            if len(votes.targets) < 2:
                raise InputError(f"{target} and {against} are one target. Give --against another.")
            pairs = _compare_targets(votes)
        elif moment:
            votes.database.create("split", pa.table({"moment": [moment]}))
            pairs = _compare_times(votes, str(split_at))
        else:
            pairs = _compare_groups(votes)
    about = votes.targets[0] if against is None else None
    for pair in pairs:
        pair["sentences"] = list(sentences_of(pair, bool(moment), len(pairs) > 1, about))
    return Comparison(votes.targets, pairs, where, votes.weight, votes.notes)


def _compare_targets(votes: Votes) -> list[dict[str, Any]]:
    """Test the difference between two targets' net sentiment: the first minus the second."""
    sentiment = question_sentiment(votes, "select *, 0 as period from votes")
    names = sentiment.totals["target"].to_pylist()
    rows = _rows_with_a_figure(sentiment, names)
    for target in votes.targets:
        if target not in rows:
            raise InputError(f"{target}: no post {_scope(votes)} names it, so nothing is compared.")
    one, other = (rows[target] for target in votes.targets)
    pairs = Pairs(votes.database, sentiment, [(one, other)])
    return describe_pairs(describe_sides(votes, sentiment, names), pairs)


def _compare_groups(votes: Votes) -> list[dict[str, Any]]:
    """Test the differences in a target's net sentiment between the groups of the column `by`.

    Only the largest groups are compared, each with each. The pair of the two largest comes first.
    """
    sentiment = question_sentiment(
        votes, "select *, part as period from votes where part is not null"
    )
    names = list(map(votes.group_of, sentiment.totals["period"].to_pylist()))
    rows = _rows_with_a_figure(sentiment, names)
    if len(rows) < 2:
        values = (
            f"one value of {votes.by} ({next(iter(rows))})" if rows else f"no value of {votes.by}"
        )
        raise InputError(
            f"{votes.targets[0]}: its posts {_scope(votes)} have {values}, so nothing is compared."
        )
    if len(rows) > MOST_GROUPS_COMPARED:
        votes.notes.append(
            f"Of {len(rows):,} groups, the {MOST_GROUPS_COMPARED} largest are compared."
        )
    if len(rows) < len(names):
        votes.notes.append(f"Groups left out, as they have no weight: {len(names) - len(rows):,}")
    [(ungrouped,)] = votes.database.rows("select count(*) from votes where part is null")
    if ungrouped:
        votes.notes.append(f"Posts left out, as they have no {votes.by}: {ungrouped:,}")
    largest = sorted(rows, key=lambda name: -sentiment.net.posts[rows[name]])[:MOST_GROUPS_COMPARED]
    in_order = (sorted(pair, key=group_order) for pair in combinations(largest, 2))
    pairs = Pairs(votes.database, sentiment, [(rows[one], rows[other]) for one, other in in_order])
    return describe_pairs(describe_sides(votes, sentiment, names), pairs)


def _compare_times(votes: Votes, split_at: str) -> list[dict[str, Any]]:
    """Test the change in a target's net sentiment at the moment in the table `split`.

    The pair is after minus before. It also has `why`, the parts of the change that come from the
    same accounts, from different accounts and from repeated posts.
    """
    periods = "select votes.*, if(created_at < moment, 'before', 'after') as period"
    sentiment = question_sentiment(votes, f"{periods} from votes, split")
    names = sentiment.totals["period"].to_pylist()
    rows = _rows_with_a_figure(sentiment, names)
    if len(rows) < 2:
        empty_side = "after" if "before" in rows else "before"
        raise InputError(
            f"{votes.targets[0]}: no post {_scope(votes)} names it {empty_side} {split_at}, "
            "so nothing is compared."
        )
    pairs = Pairs(votes.database, sentiment, [(rows["after"], rows["before"])])
    [pair] = describe_pairs(describe_sides(votes, sentiment, names), pairs)
    [reasons] = reasons_for(votes, pairs)
    most_repeated = [text._asdict() for text in reasons.most_repeated]
    return [pair | {"why": reasons._asdict() | {"most_repeated": most_repeated}}]


def _rows_with_a_figure(sentiment: Sentiment, names: Sequence[Any]) -> dict[Any, int]:
    """Return the number of each row by its name, but for those whose posts all weigh nothing."""
    return {name: row for row, name in enumerate(names) if not np.isnan(sentiment.net.mean[row])}


def _scope(votes: Votes) -> str:
    """Return the words for which posts count, such as "in that range whose platform is x"."""
    with_weight = f" with {votes.weight} above 0" if votes.weight else ""
    whose = f" whose {votes.where}" if votes.where else ""
    return f"in that range{with_weight}{whose}"


def describe_sides(votes: Votes, sentiment: Sentiment, names: Sequence[Group | None]) -> Sides:
    """Return the name, counts, net sentiment, interval and audit of each set of posts to compare.

    Each set is a row of `sentiment`, and `names` has a name for each.
    """
    audit = audited_figures(votes, sentiment)
    net = sentiment.net
    low, high = net.interval()
    columns = {
        "name": pa.array(names),
        "posts": net.posts,
        "authors": net.authors,
        "net_sentiment": nan_to_null(net.mean),
        "ci_low": nan_to_null(low),
        "ci_high": nan_to_null(high),
        **audit.columns(),
    }
    if votes.weight:
        columns |= {name: sentiment.totals[name] for name in WEIGHT_COLUMNS}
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
