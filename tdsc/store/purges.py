"""purged.parquet: what keeps purged posts, and their retweets, out of every later run.

A row with no time is an id that was purged. The others are the fingerprints of records that were
removed, by which a copy is known whose id is lost or rounded. Their hashes of text and author
say nothing to one who lacks the text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.ids import roundings
from tdsc.records import short_hash
from tdsc.store.identity import all_ids, days_around, records_in, twins
from tdsc.store.layout import PURGED, Store
from tdsc.store.tables import RECORDS, UNKNOWN_AUTHOR

_COLUMNS = ["post_id", "platform", "created_at", "utc_offset", "time_precision", "id_is_rounded"]
_COLUMNS += ["author_key", "text_hash", "is_retweet", "lost_id", "words", "text_length"]
_SCHEMA = pa.schema(map(RECORDS.field, _COLUMNS))
_NUMBER = re.compile("[0-9]{1,40}")
_NEAR = timedelta(days=2)
_COPY_PREFIX = "text-"


def copy_of(text_hash: str) -> str:
    """The `retweet_of` of a retweet whose file does not say which post it repeats."""
    return _COPY_PREFIX + copy_hash(text_hash)


def copy_hash(text_hash: str) -> str:
    """Return the `copy_hash` of the posts that have this text, with or without "RT @name:"."""
    return short_hash(text_hash)


def copy_hashes_of(records: pa.Table | pa.RecordBatch) -> pa.Array:
    """Work out `copy_hash` for records of an older format, whose texts are not at hand.

    A `retweet_of` that `copy_of` made has the hash of the text without its mark. Any other record
    is taken to have no mark.
    """
    pairs = zip(records["retweet_of"].to_pylist(), records["text_hash"].to_pylist(), strict=True)
    hashes = [
        original.removeprefix(_COPY_PREFIX)
        if original and original.startswith(_COPY_PREFIX)
        else copy_hash(text_hash)
        for original, text_hash in pairs
    ]
    return pa.array(hashes, pa.string())


@dataclass(frozen=True)
class Purges:
    table: pa.Table = field(default_factory=_SCHEMA.empty_table)

    @classmethod
    def read(cls, store: Store) -> Self:
        if not store.predates_manifest:
            return cls(store.read_table(PURGED))
        ids = store.read_table(PURGED)["post_id"] if PURGED in store.manifest.files else None
        return cls.of_ids((None, post_id) for post_id in (ids.to_pylist() if ids else []))

    @classmethod
    def of_ids(cls, ids: Iterable[tuple[str | None, str]]) -> Self:
        """Each with its platform, or with None if that may be any."""
        rows = [{"platform": platform, "post_id": post_id} for platform, post_id in set(ids)]
        return cls(pa.Table.from_pylist(rows, _SCHEMA))

    @classmethod
    def of_records(cls, records: pa.Table) -> Self:
        own = _fingerprints(records)
        return cls(
            own.set_column(_COLUMNS.index("words"), "words", pa.nulls(len(own), pa.binary()))
        )

    @classmethod
    def of_records_alone(cls, records: pa.Table) -> Self:
        """For records whose id is left to other posts. Time and words then stand in for the id."""
        own = _fingerprints(records)
        any_text = [
            row | {"author_key": UNKNOWN_AUTHOR, "text_hash": ""} for row in own.to_pylist()
        ]
        return cls(pa.concat_tables([own, pa.Table.from_pylist(any_text, _SCHEMA)]))

    def __len__(self) -> int:
        return len(self.table)

    def __or__(self, other: Self) -> Self:
        both = pa.concat_tables([self.table, other.table]).group_by(_COLUMNS).aggregate([])
        return type(self)(both.cast(_SCHEMA).sort_by([(name, "ascending") for name in _COLUMNS]))

    def __sub__(self, other: Self) -> Self:
        near = other.table.filter(is_among(other.table["post_id"], self.table["post_id"]))
        known = {tuple(row.values()) for row in near.to_pylist()}
        is_new = [tuple(row.values()) not in known for row in self.table.to_pylist()]
        return type(self)(self.table.filter(pa.array(is_new, pa.bool_())))

    def among(self, ids: Iterable[str]) -> Self:
        wanted = pa.array(list(ids), pa.string())
        return type(self)(self.table.filter(is_among(self.table["post_id"], wanted)))

    def for_another_key(self) -> Self:
        """Under another author key, no fingerprint's author is known."""
        authors = pc.if_else(self.table["created_at"].is_valid(), UNKNOWN_AUTHOR, None)
        return type(self)(
            self.table.set_column(_COLUMNS.index("author_key"), "author_key", authors)
        )

    @cached_property
    def ids(self) -> pa.Table:
        return self.table.filter(pc.field("created_at").is_null())

    @cached_property
    def fingerprints(self) -> pa.Table:
        return self.table.filter(pc.field("created_at").is_valid())

    @cached_property
    def unmet_ids(self) -> list[str]:
        """Those with no fingerprint, whose posts cannot be known without their id."""
        is_met = is_among(self.ids["post_id"], self.fingerprints["post_id"])
        return self.ids["post_id"].filter(~is_met).to_pylist()

    def has_unmet_within(self, low: int, high: int) -> bool:
        numbers = self._unmet_numbers
        return bisect_left(numbers, low) < bisect_right(numbers, high)

    def names(self) -> list[str]:
        """What the index has for a day that holds some of these posts, or their retweets."""
        ids = self.table["post_id"].unique().to_pylist()
        return [*ids, *self._unmet_rounded.to_pylist(), *self._copies.to_pylist()]

    def days(self) -> set[str]:
        """The days on which a copy with no id may lie."""
        dates = pc.floor_temporal(self.fingerprints["created_at"], unit="day").unique()
        return {day for moment in dates.to_pylist() for day in days_around(moment)}

    def holds(self, records: pa.Table) -> np.ndarray:
        if not (len(self) and len(records)):
            return np.zeros(len(records), bool)
        return self._by_id(records) | self._as_retweet(records) | self._by_fingerprint(records)

    def learned_from(self, records: pa.Table) -> Self:
        """What these records add: fingerprints, and the ids of a purged post's other versions.

        A record that was itself known only by a fingerprint adds none, or one purge could spread.
        """
        by_id = self._by_id(records)
        edited = records.filter(by_id & (pc.list_value_length(records["edit_ids"]).to_numpy() > 0))
        versions = self.of_ids(
            (row["platform"], version)
            for row in edited.to_pylist()
            for version in (row["post_id"], *row["edit_ids"])
        )
        return (
            versions | self.of_records(records.filter(by_id | self._as_retweet(records)))
        ) - self

    def _by_id(self, records: pa.Table) -> np.ndarray:
        found = np.zeros(len(records), bool)
        for ids, may_be_of_platform in self._ids_by_platform(records):
            found |= may_be_of_platform & has_id_in(records, ids)
        if (is_rounded := records["id_is_rounded"].to_numpy().astype(bool)).any():
            found |= is_rounded & is_among(records["post_id"], self._unmet_rounded)
        return found

    def _as_retweet(self, records: pa.Table) -> np.ndarray:
        found = is_among(records["retweet_of"], self._copies)
        for ids, may_be_of_platform in self._ids_by_platform(records):
            found |= may_be_of_platform & is_among(records["retweet_of"], ids)
        return found

    def _by_fingerprint(self, records: pa.Table) -> np.ndarray:
        found = np.zeros(len(records), bool)
        first, last = pc.min_max(records["created_at"]).as_py().values()
        time = pc.field("created_at")
        near = self.fingerprints.filter((time >= first - _NEAR) & (time <= last + _NEAR))
        if len(near):
            texts = pa.array(map(short_hash, records["text_hash"].to_pylist()), pa.string())
            has_text = is_among(pa.chunked_array([texts]), near["text_hash"])
            rows = np.flatnonzero(has_text | is_among(records["post_id"], near["post_id"]))
            both = pa.concat_tables([_fingerprints(records.take(rows)), near])
            both = both.append_column("edit_ids", pa.repeat(pa.scalar([]), len(both)))
            both = both.append_column("record_hash", pa.nulls(len(both)))
            for place, others in twins(records_in(both)).items():
                if place < len(rows) <= max(others):
                    found[rows[place]] = True
        return found

    def _ids_by_platform(self, records: pa.Table) -> Iterable[tuple[pa.Array, np.ndarray]]:
        """Those of the purged ids that these records name."""
        named = pa.concat_arrays([all_ids(records), records["retweet_of"].combine_chunks()])
        ids = self.ids.filter(is_among(self.ids["post_id"], named))
        for platform in ids["platform"].unique():
            own = ids["post_id"].filter(
                is_among(ids["platform"], pa.array([platform], pa.string()))
            )
            may_be = pc.equal(records["platform"], platform).fill_null(True)
            yield own.combine_chunks(), may_be.to_numpy().astype(bool)

    @cached_property
    def _unmet_numbers(self) -> list[int]:
        return sorted(int(post_id) for post_id in self.unmet_ids if _NUMBER.fullmatch(post_id))

    @cached_property
    def _unmet_rounded(self) -> pa.Array:
        rounded = [x for whole in self.unmet_ids for x in roundings(whole) if x != whole]
        return pa.array(rounded, pa.string())

    @cached_property
    def _copies(self) -> pa.Array:
        originals = self.fingerprints.filter(~pc.field("is_retweet"))["text_hash"].unique()
        return pc.binary_join_element_wise(_COPY_PREFIX, originals, "")


def has_id_in(records: pa.Table, ids: pa.Array) -> np.ndarray:
    """Whether any version's id is among `ids`."""
    # The lookup table is built from the second argument, and a day may have the fewer ids.
    ids = ids.filter(pc.is_in(ids, all_ids(records))) if len(ids) > len(records) else ids
    found = pc.is_in(records["post_id"], ids).to_numpy().astype(bool)
    edits = records["edit_ids"].combine_chunks()
    found[edits.value_parent_indices().filter(pc.is_in(edits.flatten(), ids)).to_numpy()] = True
    return found


def is_among(column: pa.ChunkedArray, values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.is_in(column, values).to_numpy().astype(bool)


def _fingerprints(records: pa.Table) -> pa.Table:
    texts, authors = records["text_hash"].to_pylist(), records["author_key"].to_pylist()
    hidden = {
        "text_hash": list(map(short_hash, texts)),
        "author_key": [
            author if author == UNKNOWN_AUTHOR else short_hash(author + text)
            for author, text in zip(authors, texts, strict=True)
        ],
    }
    return pa.table({name: hidden.get(name, records[name]) for name in _COLUMNS}, _SCHEMA)
