"""Finds the posts of which a purge cannot tell whether it means them. It removes none of those."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import is_among
from tdsc.database import open_database, read_sql
from tdsc.identity.purge_list import Purges
from tdsc.identity.purge_matching import are_purged
from tdsc.readers.rounded_ids import range_before_rounding
from tdsc.records import short_hash

_MOST_DIGITS_OF_AN_ID = 40


@dataclass
class Doubts:
    """The posts and files that might match a purge, which leaves them alone as it cannot be sure.

    `rounded` posts, and some rows of the new `files`, have an id that may have been a purged one
    before it lost digits. `retweets` may be of a purged post, but have neither its id nor its
    author and whole text. A post is named as in "5 (2026-05-04)".
    """

    rounded: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    retweets: list[str] = field(default_factory=list)

    @classmethod
    def joined(cls, parts: Collection[Self]) -> Self:
        """Combine what several searches found into sorted lists without repeats."""
        return cls(
            sorted({post for part in parts for post in part.rounded}),
            sorted({file for part in parts for file in part.files}),
            sorted({post for part in parts for post in part.retweets}),
        )


def find_doubts(
    purges: Purges, named_ids: Collection[str], originals: pa.Table, records: pa.Table
) -> Doubts:
    """Find the posts that might be purged ones, but whose rounded id or cut text leaves doubt.

    Of the `records`, stored posts are checked only against this run's own purges: the ids that it
    was told to purge, `named_ids`, and the `originals` that it has removed, whose retweets may
    remain. New input files are checked against every id that was ever purged.
    """
    doubts = Doubts()
    every_unmet = _sorted_numbers(purges.unmet_ids)
    named_unmet = _sorted_numbers(set(named_ids).intersection(purges.unmet_ids))
    purged_ids_by_text = _purged_ids_by_text(purges)
    for row in _rows_not_purged(purges, records.filter(records["rounded_id"].is_valid())):
        rounded_id = row["rounded_id"]
        if row["origin"] == "won" and _may_have_been(rounded_id, named_unmet):
            doubts.rounded.append(_id_and_day(row))
        elif row["origin"] == "staged":
            has_lost_its_id = rounded_id != row["post_id"]
            with_its_text = purged_ids_by_text.get(short_hash(row["text_hash"]), [])
            if _may_have_been(rounded_id, every_unmet) or (
                has_lost_its_id and _may_have_been(rounded_id, with_its_text)
            ):
                doubts.files.append(row["file"])
    retweets = _unsure_retweets(records.filter(records["is_retweet"]), originals)
    doubts.retweets = list(map(_id_and_day, _rows_not_purged(purges, retweets)))
    return doubts


def _unsure_retweets(retweets: pa.Table, originals: pa.Table) -> pa.Table:
    """Return the retweets with no id of their original that may be of one of the `originals`."""
    if not (len(retweets) and len(originals)):
        return retweets[:0]
    with open_database() as database:
        database.create("all_retweets", retweets)
        database.create("originals", originals)
        unsure = database.table(read_sql("identity/sql/unsure_retweets.sql"))
    return retweets.filter(is_among(retweets["row"], unsure["row"]))


def _rows_not_purged(purges: Purges, records: pa.Table) -> list[dict]:
    """Return those of these records that the purge list does not cover."""
    names = ["post_id", "stored_id", "day", "rounded_id", "text_hash", "origin", "file"]
    return records.select(names).filter(~are_purged(purges, records)).to_pylist()


def _id_and_day(row: dict) -> str:
    """Return a post's name for a message, such as "5 (2026-05-04)"."""
    return f"{row['stored_id'] or row['post_id']} ({row['day']})"


def _sorted_numbers(ids: Iterable[str]) -> list[int]:
    """Return those of the ids that are numbers, as integers in ascending order."""
    return sorted(
        int(post_id)
        for post_id in ids
        if post_id.isdecimal() and len(post_id) <= _MOST_DIGITS_OF_AN_ID
    )


def _purged_ids_by_text(purges: Purges) -> dict[str, list[int]]:
    """Group the trusted ids of purged posts, as sorted numbers, by their twice-hashed text.

    A row with such a text, and a rounded id that may be this one, may be the post from a tool that
    writes its author or its time in another way. Many retweets have both by chance, and are left
    out.
    """
    posts = purges.fingerprints.filter(pc.field("is_trusted") & ~pc.field("is_retweet"))
    ids_by_text: dict[str, list[str]] = defaultdict(list)
    for row in posts.select(["text_hash", "post_id"]).to_pylist():
        ids_by_text[row["text_hash"]].append(row["post_id"])
    return {text: _sorted_numbers(ids) for text, ids in ids_by_text.items()}


def _may_have_been(rounded_id: str, sorted_ids: list[int]) -> bool:
    """Return whether an id that has lost digits can once have been one of `sorted_ids`."""
    possible_ids = range_before_rounding(rounded_id) if sorted_ids else None
    if not possible_ids:
        return False
    lowest, highest = possible_ids
    return bisect_left(sorted_ids, lowest) < bisect_right(sorted_ids, highest)
