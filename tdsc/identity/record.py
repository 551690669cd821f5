"""A record as a Python value, and the ids that a table of records holds."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import has_any_among, is_among
from tdsc.identity.record_columns import UNKNOWN_AUTHOR
from tdsc.readers.platforms.registry import ACCOUNT_IN_ID

MINUTE = 60
DAY = 86_400
"""Units of time, in seconds."""


class Record(NamedTuple):
    """One appearance of a post in the input, reduced to the parts that decide which post it is.

    `seconds` is its `created_at` as Unix time. `RECORDS` describes the other fields.
    """

    post_id: str
    edit_ids: list[str]
    is_trusted: bool
    rounded_id: str | None
    platform: str | None
    seconds: int
    utc_offset: int | None
    time_precision: str | None
    author_key: str
    alias_key: str | None
    author_is_number: bool | None
    text_hash: str
    places: list[int] | None

    @property
    def has_author(self) -> bool:
        return self.author_key != UNKNOWN_AUTHOR

    @property
    def is_anonymous(self) -> bool:
        """Return whether the record has neither a trusted id nor an author.

        Only its place in its file then tells it from others with its text and time.
        """
        return not (self.is_trusted or self.has_author)

    @property
    def time_unit(self) -> int:
        """Return how finely the record's time is written, in seconds."""
        return {"day": DAY, "minute": MINUTE}.get(self.time_precision or "", 1)

    @property
    def has_zone(self) -> bool:
        """Return whether the record has a time of day that was written with a time zone."""
        return self.utc_offset is not None and self.time_precision != "day"

    @property
    def clock_time(self) -> int:
        """Return the time on the writer's clock as Unix time, as if that clock showed UTC."""
        return self.seconds + MINUTE * (self.utc_offset or 0)

    @property
    def times_without_zone(self) -> set[int]:
        """Return the times that a source which writes no zone may have for this record.

        That is its clock time and, if its zone is known, its time in UTC.
        """
        return {self.clock_time, self.seconds} if self.has_zone else {self.clock_time}

    def at_time_of(self, other: "Record") -> "Record":
        """Return a copy of this record with the other's time, zone and precision."""
        return self._replace(
            seconds=other.seconds, utc_offset=other.utc_offset, time_precision=other.time_precision
        )


def records_in(table: pa.Table) -> list[Record]:
    """Return each row of a table of records as a `Record`."""
    microseconds = table["created_at"].cast(pa.int64())
    seconds = pc.divide(microseconds, 10**6)
    columns = (seconds if name == "seconds" else table[name] for name in Record._fields)
    return list(map(Record, *(column.to_pylist() for column in columns)))


def all_ids(records: pa.Table) -> pa.Array:
    """Return the id of every version of these records' posts."""
    edits = pc.list_flatten(records["edit_ids"])
    return pa.concat_arrays([records["post_id"].combine_chunks(), edits.combine_chunks()])


def has_id_in(records: pa.Table, ids: pa.Array) -> np.ndarray:
    """Return, for each record, whether the id of any version of its post is among `ids`."""
    # Arrow builds its lookup table from the second argument, and a day may have the fewer ids.
    if len(ids) > len(records):
        ids = ids.filter(pc.is_in(ids, all_ids(records)))
    edit_ids = records["edit_ids"].combine_chunks()
    return is_among(records["post_id"], ids) | has_any_among(edit_ids, ids)


def accounts_of(records: pa.Table) -> pa.Array:
    """Return the account that each record's id starts with, as on Bluesky, or else null."""
    found = pc.extract_regex(records["post_id"].combine_chunks(), ACCOUNT_IN_ID)
    return pc.struct_field(found, "account")
