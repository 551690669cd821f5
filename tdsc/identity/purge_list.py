"""purged.parquet: the list that keeps purged posts, and their retweets, out of every later run.

A row with no time is a ban: a trusted id that was purged, with its platform if that is known. The
other rows are the fingerprints of records that were removed, which go on standing for their posts
under the rule of `by_id.py` and `without_id.py`. `purge_matching.py` compares records to the list.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import is_among
from tdsc.identity.fingerprints import (
    fingerprints_as_records,
    fingerprints_of,
    is_author_hash,
    is_countable,
    label_as_author,
)
from tdsc.identity.nearby_days import days_around
from tdsc.identity.record import Record, accounts_of
from tdsc.identity.record_columns import PURGES
from tdsc.records import OpenLine, short_hash

TIME_MARGIN = timedelta(days=2)
"""How far a wrong time zone and a bare date can put a record's time from its post's."""


@dataclass(frozen=True)
class Purges:
    """The list of purged posts, which keeps them out of later runs.

    Its table has the columns of `PURGES`. A row is either a ban on an id, or a fingerprint: the id,
    time and hashes of a record that was removed.
    """

    table: pa.Table = field(default_factory=PURGES.empty_table)

    @classmethod
    def of_rows(cls, rows: list[dict[str, Any]]) -> Self:
        """Return a list with these rows. A column that a row lacks is null."""
        return cls(pa.Table.from_pylist(rows, PURGES))

    @classmethod
    def of_ids(cls, ids: Iterable[tuple[str | None, str]]) -> Self:
        """Return a list that bans ids, given as pairs of platform and id. None is any platform.

        Such a ban never affects a record whose id is not trusted, such as a row number.
        """
        bans = [
            {"platform": platform, "post_id": post_id, "is_trusted": True}
            for platform, post_id in set(ids)
        ]
        return cls.of_rows(bans)

    @classmethod
    def of_records(cls, records: pa.Table) -> Self:
        """Return a list that purges these records' posts, by the id, time and hashes of each."""
        return cls(fingerprints_of(records))

    def __len__(self) -> int:
        return len(self.table)

    def __or__(self, other: Self) -> Self:
        """Return the rows of both lists, with any repeats, which only `-` takes out."""
        return type(self)(pa.concat_tables([self.table, other.table]))

    def __sub__(self, other: Self) -> Self:
        """Return the rows that the other list lacks, each once."""
        with_same_id = other.table.filter(is_among(other.table["post_id"], self.table["post_id"]))
        known = set(map(repr, with_same_id.to_pylist()))
        rows = {repr(row): row for row in self.table.to_pylist()}
        return self.of_rows([rows[key] for key in sorted(rows.keys() - known)])

    def for_another_key(self) -> Self:
        """Return the list adapted to a store that hashes its authors with another secret key.

        No author can be compared there. So a purged post that was recognised by its author, for
        lack of a trusted id, is recognised by the id that its row had, together with its text and
        time.
        """
        rows = self.table.to_pylist()
        for row in rows:
            if row["created_at"] and not row["is_trusted"] and is_author_hash(row["author_key"]):
                author = label_as_author(row["post_id"], row["time_precision"], row["author_key"])
                row |= {"author_key": author, "alias_key": None}
        return self.of_rows(rows)

    @cached_property
    def bans(self) -> pa.Table:
        """Return the rows that ban an id."""
        return self.table.filter(pc.field("created_at").is_null())

    @cached_property
    def fingerprints(self) -> pa.Table:
        """Return the rows that describe a record which was removed."""
        return self.table.filter(pc.field("created_at").is_valid())

    @cached_property
    def unmet_ids(self) -> list[str]:
        """Return the banned ids for which no post was ever found, so that only the id is known."""
        is_met = is_among(self.bans["post_id"], self.fingerprints["post_id"])
        is_met |= is_among(self.bans["post_id"], accounts_of(self.fingerprints).drop_null())
        return self.bans["post_id"].filter(~is_met).to_pylist()

    @cached_property
    def retweet_keys(self) -> pa.Table:
        """Return the hashes of author and text by which retweets of purged posts are recognised.

        The column `key` has the hash, which such a retweet has as its `original_key`. The column
        `since` is the earliest time that the retweet can have.
        """
        posts = self.fingerprints.filter(~pc.field("is_retweet"))
        since = pc.subtract(posts["created_at"], TIME_MARGIN)
        keyed = pa.concat_tables(
            pa.table({"key": posts[name], "since": since}) for name in ("author_key", "alias_key")
        )
        earliest = keyed.drop_null().group_by("key").aggregate([("since", "min")])
        return earliest.rename_columns({"since_min": "since"})

    def has_line(self, line: OpenLine) -> bool:
        """Return whether the post read from a file's unfinished last line has been purged."""
        matches = self.fingerprints.filter(pc.field("record_hash") == line.fingerprint)
        return line.created_at in matches["created_at"].to_pylist()

    def index_entries(self) -> list[str]:
        """Return the ids and keys by which a store's index finds these posts and their retweets."""
        return [*self.table["post_id"].unique().to_pylist(), *self.retweet_keys["key"].to_pylist()]

    def possible_days(self) -> set[str]:
        """Return the days on which a record with no trusted id may be of one of these posts."""
        dates = pc.floor_temporal(self.fingerprints["created_at"], unit="day").unique()
        return {day for moment in dates.to_pylist() for day in days_around(moment)}

    def fingerprints_with_texts(self, hidden_texts: Collection[str]) -> list[Record]:
        """Return the purged posts that have one of these texts, each given by its hash's hash."""
        wanted = pa.array(list(hidden_texts), pa.string())
        is_wanted = is_among(self.fingerprints["text_hash"], wanted)
        return fingerprints_as_records(self.fingerprints.filter(is_wanted))

    def countable_posts_by_text(self, text_hashes: Collection[str]) -> dict[str, list[Record]]:
        """Return, for each of these text hashes, its purged posts with a trusted id or an author.

        The list keeps a text's hash hashed again. The returned records have the plain hash, so that
        a `Tally` can count them along with ordinary records.
        """
        has_fingerprints = len(self.fingerprints) > 0
        unhidden = {short_hash(text): text for text in text_hashes} if has_fingerprints else {}
        posts: dict[str, list[Record]] = defaultdict(list)
        for record in filter(is_countable, self.fingerprints_with_texts(unhidden)):
            text_hash = unhidden[record.text_hash]
            posts[text_hash].append(record._replace(text_hash=text_hash))
        return posts
