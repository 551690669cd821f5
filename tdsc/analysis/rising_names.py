"""Finds names that are not on the watchlist, and that many more authors use than usual."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.stats.intervals import LEAST_AUTHORS

DAYS_BEFORE_A_RISE = 28
LEAST_TIMES_THE_USUAL = 3
RISING_NAMES_SHOWN = 10
LEAST_SHARE_FOR_A_FULL_NAME = 0.5
"""A short name is listed under a longer one that has at least this share of its authors' number."""


class RisingName(NamedTuple):
    """A name that is on no watchlist, and that many more authors used on a day than usual.

    `usual` is how many authors would use it on a day as busy as this one. `parts` are shorter forms
    of the name whose use rose too.
    """

    target: str
    authors: int
    usual: float
    net_sentiment: float
    parts: tuple[str, ...] = ()


def rising_names(today: pa.Table, earlier: pa.Table, watched: Collection[str]) -> list[RisingName]:
    """Return the names not on the watchlist whose use today is furthest above the usual.

    `today` and `earlier` are rows of `target_sentiment`. Authors are counted, not posts, so that
    one account cannot make a name rise.
    """
    if not (len(today) and len(earlier)):
        return []
    sums = earlier.group_by("target").aggregate([("authors", "sum")]).to_pydict()
    authors_before = Counter(dict(zip(sums["target"], sums["authors_sum"], strict=True)))
    scale = pc.sum(today["authors"]).as_py() / authors_before.total()
    risen = []
    for row in today.filter(pc.field("authors") >= LEAST_AUTHORS).to_pylist():
        usual = authors_before[row["target"]] * scale
        if row["target"] not in watched and row["authors"] >= LEAST_TIMES_THE_USUAL * usual:
            risen.append(RisingName(row["target"], row["authors"], usual, row["net_sentiment"]))
    names = _under_full_names(risen, today)
    names.sort(key=lambda name: (name.usual - name.authors, name.target))
    return names[:RISING_NAMES_SHOWN]


def _under_full_names(risen: list[RisingName], today: pa.Table) -> list[RisingName]:
    """Drop each rising name that is only a short form of a longer name in use that day.

    If the longer name rose too, the short form is listed among its `parts`.
    """
    authors = dict(zip(today["target"].to_pylist(), today["authors"].to_pylist(), strict=True))
    full_names = {name.target: _full_name(name.target, authors) for name in risen}
    short_forms = {short: full for short, full in full_names.items() if short != full}
    return [
        name._replace(
            parts=tuple(short for short, full in short_forms.items() if full == name.target)
        )
        for name in risen
        if name.target not in short_forms
    ]


def _full_name(name: str, authors: dict[str, int]) -> str:
    """Return the day's most used longer name that contains this one, or else the name itself.

    For example, "john lewis" contains both "lewis" and "johnlewis". `authors` has the number of
    authors who used each name that day.
    """
    longer = [
        other
        for other, count in authors.items()
        if count >= LEAST_SHARE_FOR_A_FULL_NAME * authors[name]
        and len(other) > len(name)
        and (f" {name} " in f" {other.lower()} " or name == other.lower().replace(" ", ""))
    ]
    return _full_name(max(longer, key=authors.__getitem__), authors) if longer else name
