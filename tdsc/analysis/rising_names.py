"""Names off the watchlist that many more authors use than usual."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.stats.intervals import LEAST_AUTHORS

DAYS_BEFORE_A_RISE = 28
RISE, RISING_NAMES = 3, 10
SHARE_OF_A_WHOLE_NAME = 0.5


class Rising(NamedTuple):
    """`usual` is how many authors would name it on a day as busy as this one.

    `parts` are shorter forms of it that rise too.
    """

    target: str
    authors: int
    usual: float
    net_sentiment: float
    parts: tuple[str, ...] = ()


def rising(today: pa.Table, earlier: pa.Table, watched: Collection[str]) -> list[Rising]:
    """By authors, so that one account cannot make a name rise."""
    if not (len(today) and len(earlier)):
        return []
    sums = earlier.group_by("target").aggregate([("authors", "sum")]).to_pydict()
    before = Counter(dict(zip(sums["target"], sums["authors_sum"], strict=True)))
    scale = pc.sum(today["authors"]).as_py() / before.total()
    names = [
        Rising(row["target"], row["authors"], before[row["target"]] * scale, row["net_sentiment"])
        for row in today.filter(pc.field("authors") >= LEAST_AUTHORS).to_pylist()
        if row["target"] not in watched
    ]
    names = [name for name in names if name.authors >= RISE * name.usual]
    authors = dict(zip(*today.select(["target", "authors"]).to_pydict().values(), strict=True))
    wholes = {name.target: _whole_name(name.target, authors) for name in names}
    names = [
        name._replace(parts=tuple(x for x in wholes if wholes[x] == name.target != x))
        for name in names
        if wholes[name.target] == name.target
    ]
    return sorted(names, key=lambda name: (name.usual - name.authors, name.target))[:RISING_NAMES]


def _whole_name(name: str, authors: dict[str, int]) -> str:
    """The day's most used longer name that has it, as "john lewis" has "lewis" and "johnlewis"."""
    longer = [
        other
        for other, count in authors.items()
        if count >= SHARE_OF_A_WHOLE_NAME * authors[name]
        and len(other) > len(name)
        and (f" {name} " in f" {other.lower()} " or name == other.lower().replace(" ", ""))
    ]
    return _whole_name(max(longer, key=authors.__getitem__), authors) if longer else name
