"""The first half of the rule for what one post is: records that share a trusted id.

`tally.py` has the second half, for records with no trusted id. docs/store.md has both in words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import combinations
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.record_columns import UNKNOWN_AUTHOR
from tdsc.readers.platforms import ACCOUNT_IN_ID

MOST_RECORDS_OF_AN_ID = 100
"""An id that more distinct records share is a thread's or a user's, and says nothing by itself."""

MINUTE, DAY = 60, 86_400
_STEP_OF_ZONES, _WIDEST_ZONE = 15 * MINUTE, 14 * 60 * MINUTE


class Record(NamedTuple):
    """`seconds` is Unix time. The other fields are columns of `RECORDS`."""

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
        """Return whether nothing but its place tells it from others with its text and time."""
        return not (self.is_trusted or self.has_author)

    @property
    def unit(self) -> int:
        """Return how finely its time is written, in seconds."""
        return {"day": DAY, "minute": MINUTE}.get(self.time_precision or "", 1)

    @property
    def is_zoned(self) -> bool:
        return self.utc_offset is not None and self.time_precision != "day"

    @property
    def as_written(self) -> int:
        """Return the time on the writer's clock, as if that showed UTC."""
        return self.seconds + MINUTE * (self.utc_offset or 0)

    @property
    def readings(self) -> set[int]:
        """Return what another source, which writes no zone, may have for this time."""
        return {self.as_written, self.seconds} if self.is_zoned else {self.as_written}

    def at_time_of(self, other: "Record") -> "Record":
        return self._replace(
            seconds=other.seconds, utc_offset=other.utc_offset, time_precision=other.time_precision
        )


def records_in(table: pa.Table) -> list[Record]:
    seconds = pc.divide(table["created_at"].cast(pa.int64()), 10**6)
    columns = (seconds if name == "seconds" else table[name] for name in Record._fields)
    return list(map(Record, *(column.to_pylist() for column in columns)))


def all_ids(records: pa.Table) -> pa.Array:
    """Return the id of every version of these records' posts."""
    edits = pc.list_flatten(records["edit_ids"])
    return pa.concat_arrays([records["post_id"].combine_chunks(), edits.combine_chunks()])


def accounts_of(records: pa.Table) -> pa.Array:
    """Return the account that each record's id names, which is null on most platforms."""
    found = pc.extract_regex(records["post_id"].combine_chunks(), ACCOUNT_IN_ID)
    return pc.struct_field(found, "account")


def twins(records: Sequence[Record]) -> dict[int, set[int]]:
    """For each record that has any, return the indexes of those that its id joins to it."""
    found: dict[int, set[int]] = defaultdict(set)
    for group in _groups_to_compare(records):
        for one, other in combinations(group, 2):
            if _are_twins(records[one], records[other]):
                found[one].add(other)
                found[other].add(one)
    return dict(found)


def neighbours(day: str) -> list[str]:
    """Return a day and those beside it, on which a wrong zone can put a record of the same post."""
    return [str(date.fromisoformat(day) + timedelta(days=step)) for step in (-1, 0, 1)]


def days_around(moment: datetime) -> list[str]:
    """Return the `neighbours` of a time in UTC, whatever the store's zone."""
    return [str(moment.date() + timedelta(days=step)) for step in range(-2, 3)]


def _groups_to_compare(records: Sequence[Record]) -> Iterator[list[int]]:
    """Yield the indexes of trusted records that share an id, or would if both ids were floats."""
    floats = {float(own.post_id) for own in records if own.is_trusted and own.rounded_id}
    groups: dict[str | float, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        if record.is_trusted:
            for version in {record.post_id, *record.edit_ids}:
                groups[version].append(index)
            if floats and record.post_id.isdecimal() and float(record.post_id) in floats:
                groups[float(record.post_id)].append(index)
    for group in groups.values():
        if len(group) <= MOST_RECORDS_OF_AN_ID:
            yield group
            continue
        alike: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index in group:
            alike[records[index].text_hash, records[index].author_key].append(index)
        yield from (own for own in alike.values() if len(own) <= MOST_RECORDS_OF_AN_ID)


def _are_twins(a: Record, b: Record) -> bool:
    """Return whether two records of one group are of one post.

    One source may cut the text, or misread the time, or have an author's earlier name. But records
    that differ in two of these are different posts under the id of their thread.
    """
    if a.platform and b.platform and a.platform != b.platform:
        return False
    is_named = a.post_id in (b.post_id, *b.edit_ids) or b.post_id in a.edit_ids
    if is_named and (a.edit_ids or b.edit_ids):
        return True
    is_same_text = a.text_hash == b.text_hash
    if a.rounded_id or b.rounded_id:
        # As floats, the ids of two tweets of one millisecond may be equal, so more must agree.
        if is_same_text:  # beside a whole record, the author's number may be a float as well
            is_alike = not (a.rounded_id and b.rounded_id and _authors_differ(a, b))
        else:
            is_alike = is_named and a.has_author and b.has_author and not _authors_differ(a, b)
        return is_alike and _times_agree(a, b)
    differences = [not is_same_text, not _times_agree(a, b), _authors_differ(a, b)]
    return is_named and differences.count(True) < 2


def _authors_differ(a: Record, b: Record) -> bool:
    """Return whether both authors are known and differ. A number cannot be compared to a name."""
    are_comparable = a.author_is_number == b.author_is_number
    return a.has_author and b.has_author and are_comparable and a.author_key != b.author_key


def _times_agree(a: Record, b: Record) -> bool:
    """Compare times as finely as the coarser is written. One with no zone may be in any zone."""
    unit = max(a.unit, b.unit)
    if a.is_zoned and b.is_zoned:
        return a.seconds // unit == b.seconds // unit
    gaps = {abs(own // unit - other // unit) * unit for own in a.readings for other in b.readings}
    if 0 in gaps or a.unit == b.unit == DAY:
        return 0 in gaps
    if unit == DAY:
        return DAY in gaps
    is_one_zoned = a.is_zoned or b.is_zoned
    return is_one_zoned and any(gap <= _WIDEST_ZONE and not gap % _STEP_OF_ZONES for gap in gaps)
