"""Decides whether two records are of one post. docs/store.md gives the rules in words.

An id alone does not decide: files number their rows, spreadsheets round ids, and some have none.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.ids import DERIVED, id_range, is_row_number, is_unique, roundings
from tdsc.store.sketch import may_be_cut
from tdsc.store.tables import UNKNOWN_AUTHOR

MOST_RECORDS_OF_AN_ID = 100
"""An id that more distinct records share says nothing, and they are not compared by it alone."""

_MINUTE, _HOUR, _DAY = 60, 3_600, 86_400
_STEP_OF_ZONES, _WIDEST_ZONE = 15 * _MINUTE, 14 * _HOUR


class Record(NamedTuple):
    """`seconds` is Unix time. The other fields are columns of `RECORDS`."""

    post_id: str
    edit_ids: list[str]
    platform: str | None
    seconds: int
    utc_offset: int | None
    time_precision: str | None
    id_is_rounded: bool
    lost_id: str | None
    is_retweet: bool
    words: bytes | None
    text_length: int | None
    author_key: str
    text_hash: str
    record_hash: str | None

    @property
    def has_id(self) -> bool:
        return not self.post_id.startswith(DERIVED)

    @property
    def is_zoned(self) -> bool:
        return self.utc_offset is not None and self.time_precision != "day"

    @property
    def as_written(self) -> int:
        """The time on the writer's clock, as if that showed UTC."""
        return self.seconds + _MINUTE * (self.utc_offset or 0)

    @property
    def readings(self) -> set[int]:
        """What another source, with no zone, may have for this time."""
        return {self.as_written, self.seconds} if self.is_zoned else {self.as_written}

    @property
    def has_time_of_day(self) -> bool:
        """Many programs write a bare date as midnight."""
        return bool(self.as_written % _DAY)


def records_in(table: pa.Table) -> list[Record]:
    seconds = pc.divide(table["created_at"].cast(pa.int64()), 10**6)
    columns = (seconds if name == "seconds" else table[name] for name in Record._fields)
    return list(map(Record, *(column.to_pylist() for column in columns)))


def all_ids(records: pa.Table) -> pa.Array:
    """The id of every version of these records' posts."""
    edits = pc.list_flatten(records["edit_ids"])
    return pa.concat_arrays([records["post_id"].combine_chunks(), edits.combine_chunks()])


def same_post(a: Record, b: Record) -> bool:
    if a.platform and b.platform and a.platform != b.platform:
        return False
    if a.post_id != b.post_id:
        is_edit = a.post_id in b.edit_ids or b.post_id in a.edit_ids
        return is_edit or _is_copy(a, of=b) or _is_copy(b, of=a)
    if a.edit_ids or b.edit_ids or not a.has_id or _is_repeat(a, b):
        return True
    one_has_zone = a.is_zoned != b.is_zoned
    if a.text_hash == b.text_hash:
        if is_row_number(a.post_id) or (a.id_is_rounded and b.id_is_rounded):
            return not _authors_differ(a, b) and _times_agree(a, b, any_zone=one_has_zone)
        return True
    # A whole id may look rounded by chance, so a cut text under one is still the same post.
    if is_row_number(a.post_id) or (a.id_is_rounded and b.id_is_rounded and not _is_cut(a, b)):
        return _agree(a, b, any_zone=False) and (_is_cut(a, b) or _is_one_moment(a, b))
    if a.platform and b.platform:  # one source may name the author, and the other number them
        return _times_agree(a, b, any_zone=True)
    return _agree(a, b, any_zone=one_has_zone)


def is_rounded_copy(copy: Record, of: Record) -> bool:
    return (
        copy.id_is_rounded
        and not of.id_is_rounded
        and copy.text_hash == of.text_hash
        and copy.post_id in roundings(of.post_id)
        and abs(copy.seconds - of.seconds) < _DAY
    )


def twins(records: Sequence[Record]) -> dict[int, set[int]]:
    """For each record that has any, the places of the other records of its post."""
    seekers: dict[tuple, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        for key in _keys_sought(record):
            seekers[key].append(place)
    seekers = {
        key: places
        for key, places in seekers.items()
        if key[0] == "text" or len(places) <= MOST_RECORDS_OF_AN_ID
    }
    found: dict[int, set[int]] = defaultdict(set)
    for place, record in enumerate(records):
        for other in {other for key in _keys_offered(record) for other in seekers.get(key, ())}:
            if other != place and same_post(records[other], record):
                found[place].add(other)
                found[other].add(place)
    return dict(found)


def neighbours(day: str) -> list[str]:
    """A day and those beside it, on which a wrong zone can put a record of the same post."""
    return [str(date.fromisoformat(day) + timedelta(days=step)) for step in (-1, 0, 1)]


def days_around(moment: datetime) -> list[str]:
    """The `neighbours` of a time in UTC, whatever the store's zone."""
    return [str(moment.date() + timedelta(days=step)) for step in range(-2, 3)]


def _is_copy(copy: Record, of: Record) -> bool:
    """Whether `copy` is the other record with its id lost or rounded."""
    if copy.has_id:
        return is_rounded_copy(copy, of)
    if copy.text_hash != of.text_hash:
        return False
    # Many retweet one text in one minute, so only there must the author be compared.
    if _may_have_been(copy, of) and not copy.is_retweet:
        return _times_agree(copy, of, any_zone=True)
    if not _times_agree(copy, of, any_zone=False):
        return False
    if of.has_id:
        return copy.author_key in (of.author_key, UNKNOWN_AUTHOR)
    # Times that are written alike give one derived id, unless the authors, now unknown, differed.
    return copy.author_key == of.author_key and _spelling(copy) != _spelling(of)


def _may_have_been(copy: Record, of: Record) -> bool:
    span = id_range(copy.lost_id or "")
    return bool(span and roundings(of.post_id) and span[0] <= int(of.post_id) <= span[1])


def _is_cut(a: Record, b: Record) -> bool:
    """Whether one text may be the start of the other."""
    if not (a.words and b.words):  # an older format noted none
        return a.has_time_of_day and b.has_time_of_day
    short, long = sorted((a, b), key=lambda record: record.text_length or 0)
    return short.text_length != long.text_length and may_be_cut(
        short.words or b"", long.words or b""
    )


def _is_one_moment(a: Record, b: Record) -> bool:
    """Whether the time is too exact for two posts to share it by chance, or by a file's habit."""
    if not (a.time_precision == b.time_precision == "second" and a.has_time_of_day):
        return False
    return a.author_key == b.author_key != UNKNOWN_AUTHOR or bool(a.seconds % _MINUTE)


def _is_repeat(a: Record, b: Record) -> bool:
    return (a.record_hash, a.seconds) == (b.record_hash, b.seconds) and bool(a.record_hash)


def _spelling(record: Record) -> tuple[bool, str | None]:
    return record.is_zoned, record.time_precision


def _agree(a: Record, b: Record, any_zone: bool) -> bool:
    return not _authors_differ(a, b) and _times_agree(a, b, any_zone)


def _authors_differ(a: Record, b: Record) -> bool:
    return a.author_key != b.author_key and UNKNOWN_AUTHOR not in (a.author_key, b.author_key)


def _times_agree(a: Record, b: Record, any_zone: bool) -> bool:
    """As finely as the coarser was written. With `any_zone`, one with no zone may be in any."""
    precisions = a.time_precision, b.time_precision
    unit = _DAY if "day" in precisions else _MINUTE if "minute" in precisions else 1
    if a.is_zoned and b.is_zoned:
        return a.seconds // unit == b.seconds // unit
    gaps = {abs(x // unit - y // unit) * unit for x in a.readings for y in b.readings}
    if any_zone and unit == _DAY:
        return min(gaps) == 0 or (min(gaps) == _DAY and precisions != ("day", "day"))
    return any(gap <= _WIDEST_ZONE * any_zone and not gap % _STEP_OF_ZONES for gap in gaps)


# Only records that share a key are compared, so that a viral text does not take quadratic time.


def _keys_sought(record: Record) -> Iterator[tuple]:
    post_id, author, text = record.post_id, record.author_key, record.text_hash
    yield "record", record.record_hash or post_id, record.seconds
    if is_unique(post_id) or not record.has_id or record.edit_ids:
        yield from (("id", version) for version in (post_id, *record.edit_ids))
    if record.has_id:
        yield "id and text", post_id, author, text
        yield from (("id and time", post_id, author, x // _MINUTE) for x in record.readings)
    else:
        unit = _DAY if record.time_precision == "day" else _MINUTE
        yield from (("text", text, author, unit, x // unit) for x in record.readings)
    if record.id_is_rounded:
        yield "rounded", post_id, text
    if record.lost_id:
        yield "lost", text


def _keys_offered(record: Record) -> Iterator[tuple]:
    post_id, text = record.post_id, record.text_hash
    yield "record", record.record_hash or post_id, record.seconds
    yield from (("id", version) for version in (post_id, *record.edit_ids))
    yield "lost", text
    yield from (("rounded", rounded, text) for rounded in roundings(post_id))
    for author in {record.author_key, UNKNOWN_AUTHOR}:
        yield "id and text", post_id, author, text
        for reading in record.readings:
            yield "id and time", post_id, author, reading // _MINUTE
            yield from (("text", text, author, unit, reading // unit) for unit in (_MINUTE, _DAY))
