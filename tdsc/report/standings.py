"""Each target's net sentiment over some days, from sums that are far smaller than the posts."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from tdsc.store.votes import by_author, by_text, estimates_of, net_of_originals, votes_of


class Sums(NamedTuple):
    of_authors: pa.Table
    of_texts: pa.Table

    @classmethod
    def of_day(cls, posts: pa.Table, mentions: pa.Table) -> Self:
        votes = votes_of(posts, mentions)
        return cls(by_author(votes), by_text(votes))

    @classmethod
    def joined(cls, days: Sequence[Self]) -> Self:
        return cls(*map(pa.concat_tables, zip(*days, strict=True)))


class Standing(NamedTuple):
    target: str
    net_sentiment: float
    ci_low: float | None
    ci_high: float | None
    net_sentiment_by_author: float
    posts: int
    authors: int
    net_sentiment_original: float | None


def ranking(sums: Sums) -> list[Standing]:
    targets, net = estimates_of(sums.of_authors)
    rows = map(
        Standing,
        targets.to_pylist(),
        *map(rounded, (net.mean, *net.interval(), net.mean_by_author)),
        net.posts.tolist(),
        net.authors.tolist(),
        rounded(net_of_originals(sums.of_texts, targets)),
    )
    return sorted(rows, key=lambda row: (-row.net_sentiment, row.target))


def rounded(values: np.ndarray) -> list:
    return pa.array(values.round(3), from_pandas=True).to_pylist()
