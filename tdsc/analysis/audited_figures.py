"""The audited figures for rows of a `Sentiment`, where the draws support them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.analysis.votes import Votes
from tdsc.database import Database, read_sql
from tdsc.records import LABELS
from tdsc.stats.audited import Audited, AuditLabels, Predictions, audited
from tdsc.stats.intervals import LEAST_AUTHORS
from tdsc.store.audits import Audits
from tdsc.store.daily_sentiment import Sentiment, arrays, with_nulls

LEAST_LABELS = 20
LEAST_IN_SIGHT = 0.95
NOT_DRAWN = "no labels"

_TIME = pa.timestamp("us", tz="UTC")
_DRAWS = pa.schema(
    {
        **dict.fromkeys(["draw", "target", "day"], pa.string()),
        **dict.fromkeys(["since", "until"], _TIME),
        **dict.fromkeys(["posts", "rate"], pa.float64()),
    }
)


class Audit(NamedTuple):
    """One of each for each row. `estimates` are NaN where `unaudited` has a cause."""

    labels: np.ndarray
    passed_over: np.ndarray
    agreement: np.ndarray
    estimates: Audited
    unaudited: pa.Array

    def columns(self) -> dict[str, pa.Array]:
        low, high = self.estimates.interval()
        return {
            "labels": pa.array(self.labels),
            "passed_over": pa.array(self.passed_over),
            "net_sentiment_audited": with_nulls(self.estimates.mean),
            "audited_ci_low": with_nulls(low),
            "audited_ci_high": with_nulls(high),
            "unaudited": self.unaudited,
        }


def audit_of(votes: Votes, sentiment: Sentiment) -> Audit:
    """`period_votes` must be those of `sentiment`."""
    if not len((audits := Audits.read(votes.store)).labelled):
        size = len(sentiment.totals)
        nothing = np.zeros(size, int), np.zeros(size, int), np.full(size, np.nan)
        return Audit(*nothing, _no_estimates(size), pa.repeat(NOT_DRAWN, size))
    load_chances(votes.database, audits)
    return audit_by_chances(votes.database, sentiment)


def audit_by_chances(database: Database, sentiment: Sentiment) -> Audit:
    """The same, after `load_chances`."""
    estimates = _no_estimates(size := len(sentiment.totals))
    database.run(read_sql("analysis/sql/audited_votes.sql"))
    in_sight, mean, variance, passed_over, share_passed_over = arrays(
        database.table("select * exclude (period, target, groups) from groups order by groups")
    )
    groups, labels, predictions, weights, agrees = arrays(
        database.table(f"""
            select groups, list_position({list(LABELS)}, given) - 2 as given, expected_net,
                1 / chance, given = label
            from audited_votes join groups using (period, target)
            where given is not null and chance is not null
        """)
    )
    count, total, squares, agreed = (
        np.bincount(groups, x, size) for x in (None, weights, weights**2, weights * agrees)
    )
    enough = np.minimum(LEAST_LABELS, sentiment.net.posts)
    causes = {
        NOT_DRAWN: count == 0,
        "the draws do not cover these posts": in_sight < LEAST_IN_SIGHT,
        f"under {LEAST_AUTHORS} authors": sentiment.net.authors < LEAST_AUTHORS,
        f"under {LEAST_LABELS} labels": count < enough,
        "draws of too unequal density": total**2 < (enough - 1e-6) * squares,
    }
    cause = np.select(list(causes.values()), range(len(causes)), len(causes))
    rows, is_used = np.flatnonzero(cause == len(causes)), cause[groups] == len(causes)
    if len(rows):
        columns = rows.searchsorted(groups), labels, predictions, weights
        own = audited(
            sentiment.net.take(rows),
            Predictions(mean[rows], variance[rows]),
            AuditLabels(*(x[is_used] for x in columns)),
            share_passed_over[rows],
        )
        for column, values in zip(estimates, own, strict=True):
            column[rows] = values
    agreement = agreed / np.where(count, total, np.nan)
    return Audit(count, passed_over, agreement, estimates, pa.array([*causes, None]).take(cause))


def load_chances(database: Database, audits: Audits) -> None:
    """Define the tables `drawn`, `draws` and `chances`."""
    labels = audits.labelled
    counts = Counter(zip(labels["draw"].to_pylist(), labels["target"].to_pylist(), strict=True))
    draws = [
        (name, target, day, draw.start, draw.end, posts, count / draw.candidates[target])
        for (name, target), count in counts.items()
        for draw in [audits.draws[name]]
        for day, posts in draw.posts[target].items()
    ]
    database.create("draws", pa.table(pa.array(draws, pa.struct(_DRAWS))))
    database.create(
        "drawn", audits.drawn.append_column("position", pa.arange(0, len(audits.drawn)))
    )
    database.run(read_sql("analysis/sql/chances.sql"))


def _no_estimates(size: int) -> Audited:
    return Audited(*np.full((len(Audited._fields), size), np.nan))
