"""purged.parquet: what keeps purged posts, and their retweets, out of every later run.

A row with no time is a ban: a trusted id that was purged, with its platform if that is known. The
other rows are the fingerprints of records that were removed, which go on standing for their posts
under the rule of `identity.py` and `tally.py`. Their hashes of text and author say nothing to one
who lacks the text.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.by_id import Record, accounts_of, all_ids, days_around, records_in, twins
from tdsc.identity.record_columns import PURGES, UNKNOWN_AUTHOR
from tdsc.identity.without_id import (
    Key,
    Tally,
    keys_offered,
    keys_sought,
    names_offered,
    names_sought,
    place_of,
)
from tdsc.readers.ids import DERIVED
from tdsc.records import OpenLine, short_hash

_NEAR = timedelta(days=2)


def copy_hash(text_hash: str) -> str:
    """Return the `copy_hash` of the posts that have this text, with or without "RT @name:"."""
    return short_hash(text_hash)


def hidden_author(author_key: str, text_hash: str) -> str:
    """Return what a fingerprint has for an author, which is the `original_key` of the retweets."""
    return short_hash(author_key + text_hash)


def label_as_author(post_id: str, time_precision: str | None, author_key: str) -> str:
    """Return what stands for the author in a fingerprint that only the very same row may match."""
    # An id that is derived from a bare date changes with the store's time zone.
    label = DERIVED if post_id.startswith(DERIVED) and time_precision == "day" else post_id
    return f"{'no author' if author_key == UNKNOWN_AUTHOR else 'an author'} and the id {label}"


@dataclass(frozen=True)
class Purges:
    table: pa.Table = field(default_factory=PURGES.empty_table)

    @classmethod
    def of_rows(cls, rows: list[dict[str, Any]]) -> Self:
        return cls(pa.Table.from_pylist(rows, PURGES))

    @classmethod
    def of_ids(cls, ids: Iterable[tuple[str | None, str]]) -> Self:
        """Ban ids, each with its platform or with None for any. Labels are never affected."""
        return cls.of_rows(
            [{"platform": platform, "post_id": own, "is_trusted": True} for platform, own in {*ids}]
        )

    @classmethod
    def of_records(cls, records: pa.Table) -> Self:
        return cls(_fingerprints(records))

    def __len__(self) -> int:
        return len(self.table)

    def __or__(self, other: Self) -> Self:
        """Return the rows of both, with any repeats, which only `-` takes out."""
        return type(self)(pa.concat_tables([self.table, other.table]))

    def __sub__(self, other: Self) -> Self:
        """Return the rows that the other lacks, each once."""
        near = other.table.filter(is_among(other.table["post_id"], self.table["post_id"]))
        known = set(map(repr, near.to_pylist()))
        own = {repr(row): row for row in self.table.to_pylist()}
        return self.of_rows([own[name] for name in sorted(own.keys() - known)])

    def for_another_key(self) -> Self:
        """Return the purges for a store with another key, where no author can be compared."""
        rows = self.table.to_pylist()
        for row in rows:
            if row["created_at"] and not row["is_trusted"] and _is_hash(row["author_key"]):
                author = label_as_author(row["post_id"], row["time_precision"], row["author_key"])
                row |= {"author_key": author, "alias_key": None}
        return self.of_rows(rows)

    @cached_property
    def bans(self) -> pa.Table:
        return self.table.filter(pc.field("created_at").is_null())

    @cached_property
    def fingerprints(self) -> pa.Table:
        return self.table.filter(pc.field("created_at").is_valid())

    @cached_property
    def unmet_ids(self) -> list[str]:
        """Return the banned ids with no fingerprint, whose posts are known by nothing else."""
        is_met = is_among(self.bans["post_id"], self.fingerprints["post_id"])
        is_met |= is_among(self.bans["post_id"], accounts_of(self.fingerprints).drop_null())
        return self.bans["post_id"].filter(~is_met).to_pylist()

    def has_line(self, line: OpenLine) -> bool:
        """Return whether the post that was made of a file's last line has been purged."""
        own = self.fingerprints.filter(pc.field("record_hash") == line.fingerprint)
        return line.created_at in own["created_at"].to_pylist()

    def names(self) -> list[str]:
        """Return what the index has for a day that holds some of these posts, or their retweets."""
        return [*self.table["post_id"].unique().to_pylist(), *self._originals["key"].to_pylist()]

    def days(self) -> set[str]:
        """Return the days on which a record with no trusted id may be of one of these posts."""
        dates = pc.floor_temporal(self.fingerprints["created_at"], unit="day").unique()
        return {day for moment in dates.to_pylist() for day in days_around(moment)}

    def records_with(self, hidden_texts: Collection[str]) -> list[Record]:
        """Return the fingerprints that have one of these texts, each given by its hash's hash."""
        wanted = pa.array(list(hidden_texts), pa.string())
        return _as_records(
            self.fingerprints.filter(is_among(self.fingerprints["text_hash"], wanted))
        )

    def posts_with(self, text_hashes: Collection[str]) -> dict[str, list[Record]]:
        """Return, for some texts, the purged posts that count in their tallies."""
        found: dict[str, list[Record]] = defaultdict(list)
        texts = {short_hash(text): text for text in text_hashes} if len(self.fingerprints) else {}
        for record in filter(_is_countable, self.records_with(texts)):
            text = texts[record.text_hash]
            found[text].append(record._replace(text_hash=text))
        return found

    def holds(self, records: pa.Table) -> np.ndarray:
        """Return, for each record, whether it is of a purged post or of a retweet of one."""
        if not (len(self) and len(records)):
            return np.zeros(len(records), bool)
        return self._by_id(records) | self._as_retweet(records) | self._by_content(records)

    def may_hold(self, records: pa.Table) -> np.ndarray:
        """Return `holds`, widened to the records that share an id with one of those."""
        is_purged = self.holds(records)
        return is_purged | has_id_in(records, all_ids(records.filter(is_purged)))

    def learned_from(self, records: pa.Table) -> Self:
        """Return what these records add: fingerprints, and the other ids of purged posts.

        A record that was known only by its content adds nothing, or one purge could spread.
        """
        if not len(records):
            return type(self)()
        is_named, as_retweet = self._by_id(records), self._as_retweet(records)
        by_id = is_named.copy()
        for row, others in twins(records_in(records)).items():
            by_id[row] |= is_named[list(others)].any()
        other_ids = [
            (row["platform"], version)
            for row in records.filter(by_id).filter(pc.field("is_trusted")).to_pylist()
            if row["edit_ids"]
            for version in (row["post_id"], *row["edit_ids"])
        ]
        other_ids += [
            (row["platform"], original)
            for row in records.filter(as_retweet).to_pylist()
            if row["original_ids"][1:]
            for original in row["original_ids"]
        ]
        return (self.of_ids(other_ids) | self.of_records(records.filter(by_id | as_retweet))) - self

    def _by_id(self, records: pa.Table) -> np.ndarray:
        """Find the records whose id or account is banned, or whose id is a fingerprint's."""
        found, is_trusted = np.zeros(len(records), bool), as_flags(records["is_trusted"])
        accounts = accounts_of(records)
        named = pa.concat_arrays([all_ids(records), accounts.drop_null()])
        for platform, bans in self._bans_among(named):
            ids = bans["post_id"].combine_chunks()
            is_named = is_trusted & (has_id_in(records, ids) | is_among(accounts, ids))
            # Older formats banned ids of any kind, and kept no fingerprint that could stand in.
            is_named |= is_among(records["post_id"], ids.filter(~as_flags(bans["is_trusted"])))
            found |= is_named & (_is_of(records, platform) if platform else True)
        purged = self.fingerprints.filter(is_among(self.fingerprints["post_id"], named))
        is_rounded = as_flags(records["rounded_id"].is_valid())
        if (is_trusted & is_rounded).any():
            purged = pa.concat_tables([purged, self._near(records)])
        is_open = is_rounded | has_id_in(records, purged["post_id"].combine_chunks())
        rows = np.flatnonzero(is_trusted & is_open & ~found)
        both = [*_hidden(records.take(rows)), *_as_records(purged)] if len(rows) else []
        for index, others in twins(both).items():
            if index < len(rows) <= max(others):
                found[rows[index]] = True
        return found

    def _as_retweet(self, records: pa.Table) -> np.ndarray:
        """Find the retweets of purged posts. One from days before a post repeats another."""
        purged = self._originals
        since = purged["since"].take(pc.index_in(records["original_key"], purged["key"]))
        found = as_flags(pc.greater_equal(records["created_at"], since).fill_null(False))
        originals = records["original_ids"].combine_chunks()
        for platform, bans in self._bans_among(originals.flatten()):
            # A retweet in a plain table may show no platform, but its original's id is trusted.
            may_be = _is_of(records, platform) | _is_of(records, None) if platform else True
            found |= may_be & _has_any(originals, bans["post_id"].combine_chunks())
        return found

    def _by_content(self, records: pa.Table) -> np.ndarray:
        """Find the records that agree with a fingerprint, where either has no trusted id."""
        found, near = np.zeros(len(records), bool), self._near(records)
        has_labels = not all(as_flags(rows["is_trusted"]).all() for rows in (records, near))
        if not (len(near) and has_labels):
            return found
        texts = pa.array(map(short_hash, records["text_hash"].to_pylist()), pa.string())
        rows = np.flatnonzero(is_among(texts, near["text_hash"]))
        seekers = _hidden(records.take(rows))
        tally = Tally(record for record in seekers if not record.is_trusted)
        labelled: set[tuple[Key, int]] = set()
        for purged in self.records_with({record.text_hash for record in seekers}):
            if _is_countable(purged):
                tally.add(purged)
            if not purged.is_trusted:
                keys = keys_offered(purged, names_offered(purged) or [UNKNOWN_AUTHOR])
                labelled.update((key, place_of(purged, key.unit)) for key in keys)
        for row, record in zip(rows, seekers, strict=True):
            found[row] = (not record.is_trusted and tally.holds(record)) or (
                bool(labelled) and _is_one_of(record, labelled)
            )
        return found

    def _near(self, records: pa.Table) -> pa.Table:
        first, last = pc.min_max(records["created_at"]).as_py().values()
        time = pc.field("created_at")
        return self.fingerprints.filter((time >= first - _NEAR) & (time <= last + _NEAR))

    def _bans_among(self, ids: pa.Array) -> Iterator[tuple[str | None, pa.Table]]:
        bans = self.bans.filter(is_among(self.bans["post_id"], ids))
        for platform in bans["platform"].unique().to_pylist():
            yield platform, bans.filter(_is_of(bans, platform))

    @cached_property
    def _originals(self) -> pa.Table:
        """Return each `original_key` of the purged posts, and `since` when a retweet may be."""
        posts = self.fingerprints.filter(~pc.field("is_retweet"))
        since = pc.subtract(posts["created_at"], _NEAR)
        keyed = pa.concat_tables(
            pa.table({"key": posts[name], "since": since}) for name in ("author_key", "alias_key")
        )
        earliest = keyed.drop_null().group_by("key").aggregate([("since", "min")])
        return earliest.rename_columns({"since_min": "since"})


def has_id_in(records: pa.Table, ids: pa.Array) -> np.ndarray:
    """Return, for each record, whether any version's id is among `ids`."""
    # The lookup table is built from the second argument, and a day may have the fewer ids.
    ids = ids.filter(pc.is_in(ids, all_ids(records))) if len(ids) > len(records) else ids
    return is_among(records["post_id"], ids) | _has_any(records["edit_ids"].combine_chunks(), ids)


def is_among(column: pa.Array | pa.ChunkedArray, values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return as_flags(pc.is_in(column, values))


def as_flags(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.array(column, bool)


def _has_any(lists: pa.ListArray, values: pa.Array) -> np.ndarray:
    found = np.zeros(len(lists), bool)
    found[lists.value_parent_indices().filter(pc.is_in(lists.flatten(), values)).to_numpy()] = True
    return found


def _is_of(rows: pa.Table, platform: str | None) -> np.ndarray:
    return is_among(rows["platform"], pa.array([platform], pa.string()))


def _is_hash(author_key: str) -> bool:
    return author_key != UNKNOWN_AUTHOR and " " not in author_key


def _is_countable(purged: Record) -> bool:
    """Return whether its id or author tells a purged post from others with its text and time."""
    return purged.is_trusted or _is_hash(purged.author_key)


def _is_one_of(record: Record, labelled: set[tuple[Key, int]]) -> bool:
    """Return whether a record is one of some purged posts that had no trusted id.

    One with no author stands only for its own place among such rows. It never stands for a record
    that has an author, which may be anyone's.
    """
    authors = names_sought(record) or [UNKNOWN_AUTHOR]
    if any((key, place_of(record, key.unit)) in labelled for key in keys_sought(record, authors)):
        return True
    same_row = label_as_author(record.post_id, record.time_precision, record.author_key)
    return any((key, 0) in labelled for key in keys_sought(record, [same_row]))


def _fingerprints(records: pa.Table) -> pa.Table:
    texts = records["text_hash"].to_pylist()
    hidden = {
        name: [
            key if key in (None, UNKNOWN_AUTHOR) else hidden_author(key, text)
            for key, text in zip(records[name].to_pylist(), texts, strict=True)
        ]
        for name in ("author_key", "alias_key")
    }
    hidden["text_hash"] = list(map(short_hash, texts))
    hidden["record_hash"] = list(map(short_hash, records["record_hash"].to_pylist()))
    return pa.table({name: hidden.get(name, records[name]) for name in PURGES.names}, PURGES)


def _as_records(fingerprints: pa.Table, edit_ids: pa.ChunkedArray | None = None) -> list[Record]:
    size = len(fingerprints)
    edits = pa.array([[]] * size, pa.list_(pa.string())) if edit_ids is None else edit_ids
    whole = fingerprints.append_column("edit_ids", edits)
    return records_in(whole.append_column("author_is_number", pa.nulls(size)))


def _hidden(records: pa.Table) -> list[Record]:
    """Return records with their hashes hidden, so that they can be compared to fingerprints."""
    return _as_records(_fingerprints(records), records["edit_ids"])
