"""Finds the posts of which a purge cannot tell whether it means them. It removes none of those."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.database import Database, read_sql
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS
from tdsc.readers.ids import id_range
from tdsc.records import short_hash

_LONGEST_NUMBER = 40


@dataclass
class Doubts:
    """Stored posts are named as in "5 (2026-05-04)".

    `rounded` posts, and some rows of the new `files`, have an id that may once have been a purged
    one. `retweets` may be of a purged post, but have neither its id nor its author and whole text.
    """

    rounded: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    retweets: list[str] = field(default_factory=list)

    @classmethod
    def joined(cls, parts: Collection[Self]) -> Self:
        return cls(
            sorted({post for part in parts for post in part.rounded}),
            sorted({file for part in parts for file in part.files}),
            sorted({post for part in parts for post in part.retweets}),
        )


def find_doubts(
    database: Database, purges: Purges, named_ids: Collection[str], originals: pa.Table
) -> Doubts:
    """Search the view `undecided`.

    Stored posts are in doubt only over this run's own purges: `named_ids`, and the `originals`
    that it has removed. New files are checked against every id that was ever purged.
    """
    doubts = Doubts()
    every_unmet = _numbers(purges.unmet_ids)
    named_unmet = _numbers(set(named_ids).intersection(purges.unmet_ids))
    by_text = _numbers_by_text(purges)
    for row in _not_purged(database, purges, "from undecided where rounded_id is not null"):
        rounded_id, alike = row["rounded_id"], by_text.get(short_hash(row["text_hash"]), [])
        if row["origin"] == "won" and _may_have_been(rounded_id, named_unmet):
            doubts.rounded.append(_name(row))
        elif row["origin"] == "staged" and (
            _may_have_been(rounded_id, every_unmet)
            or (rounded_id != row["post_id"] and _may_have_been(rounded_id, alike))
        ):
            doubts.files.append(row["file"])
    database.create("originals", originals)
    doubts.retweets = list(
        map(_name, _not_purged(database, purges, read_sql("identity/sql/unsure_retweets.sql")))
    )
    return doubts


def _not_purged(database: Database, purges: Purges, query: str) -> Iterable[dict]:
    for batch in database.batches(query):
        is_purged = purges.holds(batch.select(DATED_RECORDS.names).cast(DATED_RECORDS))
        names = ["post_id", "stored_id", "day", "rounded_id", "text_hash", "origin", "file"]
        yield from batch.select(names).filter(~is_purged).to_pylist()


def _name(row: dict) -> str:
    return f"{row['stored_id'] or row['post_id']} ({row['day']})"


def _numbers(ids: Iterable[str]) -> list[int]:
    return sorted(int(own) for own in ids if own.isdecimal() and len(own) <= _LONGEST_NUMBER)


def _numbers_by_text(purges: Purges) -> dict[str, list[int]]:
    """Return the whole ids of purged posts, by the hidden hash of their text.

    A row with such a text, and an id that may be this one, may be the post from a tool that writes
    its author or its time in another way. Many retweets have both by chance, and are left out.
    """
    posts = purges.fingerprints.filter(pc.field("is_trusted") & ~pc.field("is_retweet"))
    ids: dict[str, list[str]] = defaultdict(list)
    for row in posts.select(["text_hash", "post_id"]).to_pylist():
        ids[row["text_hash"]].append(row["post_id"])
    return {text: _numbers(own) for text, own in ids.items()}


def _may_have_been(rounded_id: str, numbers: list[int]) -> bool:
    span = id_range(rounded_id) if numbers else None
    return bool(span and bisect_left(numbers, span[0]) < bisect_right(numbers, span[1]))
