"""The usual spellings of a time. One that names no zone is in UTC, as platforms export it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

from tdsc.readers.time_zones import ZoneColumn, abbreviated, split_zone_name, zone_named

DateOrder = Literal["day-first", "month-first"]

FIRST_YEAR, LAST_YEAR = 1990, 2099
SAY_WHICH = "Say which with --date-order day-first or --date-order month-first"

_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
_CTIME_WITH_ZONE = re.compile(
    rf"[A-Z][a-z][a-z] ({'|'.join(_MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}) (\d{{4}})"
)
_CLOCK = re.compile(r"\d:\d\d(:\d\d)?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DIGITS_OF_A_DATE = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
# dateutil reads GMT-0500 the POSIX way, east of Greenwich. Browsers write it for west.
_DECORATION = re.compile(r"(?:GMT|UTC) ?(?=[+-])|\([^)]*\)$|·")
_DAY_AND_OFFSET = re.compile(
    r"([^:]{8,40}?) ?(?:Z|\+\d\d(?::?\d\d)?|-\d\d:\d\d|(?:(?<= )|(?<=-\d\d-\d\d))-\d{4})"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class AmbiguousDate(ValueError):
    """Such as 03/04/2020, when nothing says which of day and month comes first.

    With dots, there is a `usual` order for a file that shows no other.
    """

    usual: DateOrder | None = None


class Moment(NamedTuple):
    """A time in UTC, and how it was written: with which offset in minutes, and how finely."""

    created_at: datetime
    utc_offset: int | None
    precision: Literal["day", "minute", "second"]

    @property
    def may_be_cut(self) -> bool:
        """Return whether it is as a spreadsheet saves a time: with no zone, and on the minute."""
        return self.utc_offset is None and not self.created_at.second


def read_time(
    value: object, order: DateOrder | None, zone: ZoneInfo, column: ZoneColumn | None = None
) -> Moment:
    """A date with no time of day is that day's first moment in `zone`."""
    bare, name = split_zone_name(value) if column else (value, "")
    written = _as_written(bare, order)
    if column and isinstance(written, datetime) and not written.tzinfo:
        written = written.replace(tzinfo=column.zone_of(written, name))
    if not isinstance(written, datetime):
        return start_of_day(written, zone)
    clock = _CLOCK.search(value) if isinstance(value, str) else None
    return Moment(
        written.astimezone(UTC) if written.tzinfo else written.replace(tzinfo=UTC),
        _minutes(written.utcoffset()),
        "minute" if clock and not clock[1] else "second",
    )


def start_of_day(day: date, zone: ZoneInfo) -> Moment:
    midnight = datetime.combine(day, time(), zone)
    return Moment(midnight.astimezone(UTC), _minutes(midnight.utcoffset()), "day")


def parse_time(value: object, order: DateOrder | None) -> date:
    """A `datetime` with any zone that is written or, with no time of day, a `date`.

    For a time that stands alone, with no file around it that could show another order.
    """
    try:
        return _as_written(value, order)
    except AmbiguousDate as error:
        if not error.usual:
            raise
        return _as_written(value, error.usual)


def _as_written(value: object, order: DateOrder | None) -> date:
    """An error does not quote the value, which may be a post's text in the wrong column."""
    try:
        moment = value if isinstance(value, date) else _parse(_spaced(value), order)
    except AmbiguousDate:
        raise
    except (ValueError, OverflowError):
        raise ValueError(
            "the time is not a date in a known zone; write it as 2020-11-03T23:30-05:00"
        ) from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"the time is not a date from {FIRST_YEAR} to {LAST_YEAR}")
    return moment


def is_time(text: str) -> bool:
    try:
        return bool(parse_time(text, None))
    except ValueError as error:
        return isinstance(error, AmbiguousDate)


def _minutes(offset: timedelta | None) -> int | None:
    return None if offset is None else offset // timedelta(minutes=1)


def order_shown_by(value: object) -> DateOrder | None:
    """What a date such as 25/12/2020 shows about the other dates in its file."""
    if match := _NUMERIC_DATE.search(str(value)):
        first, second = int(match[1]), int(match[3])
        if first <= 12 < second <= 31:
            return "month-first"
        if second <= 12 < first <= 31:
            return "day-first"
    return None


def _spaced(value: object) -> str:
    """Browsers put a narrow space before PM."""
    return " ".join(str(value).split())


def _parse(text: str, order: DateOrder | None) -> date:
    if ctime := _CTIME_WITH_ZONE.fullmatch(text):
        month, day, clock, zone, year = ctime.groups()
        return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}{zone}")
    if _NUMBER.fullmatch(text) and not _DIGITS_OF_A_DATE.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    dated = _DAY_AND_OFFSET.fullmatch(text)
    if dated and not isinstance(day := _parse(dated[1], order), datetime):
        return day  # the parsers would take the offset for a time of day
    if not text.isdigit():
        with suppress(ValueError):
            return (datetime if len(text) > len("2020-11-03") else date).fromisoformat(text)
    if len(text) > 100:
        raise ValueError
    text = _DECORATION.sub(" ", abbreviated(text))
    text = _NUMERIC_DATE.sub(lambda match: _as_iso(match, order), text)
    # dateutil fills what is missing from a default, so two defaults show what was given.
    one, other = (
        parser.parse(text, default=default, tzinfos=_zone)
        for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
    )
    if one.date() != other.date():
        raise ValueError
    return one if one == other else one.date()


def _from_number(number: float) -> date:
    """A spreadsheet's count of days, or Unix time in seconds, ms, µs or ns."""
    if number < 100_000:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return moment.date() if number.is_integer() else moment
    for per_second in (1, 10**3, 10**6, 10**9):
        if number < 10**10 * per_second:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise ValueError


def _as_iso(match: re.Match[str], order: DateOrder | None) -> str:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    order = order or order_shown_by(match[0])
    if order is None and first != second and max(first, second) <= 12:
        error = AmbiguousDate(f"{match[0]} could have the day or the month first. {SAY_WHICH}")
        error.usual = "day-first" if match[2] == "." else None
        raise error
    day, month = (first, second) if order == "day-first" else (second, first)
    century = 0 if year >= 100 else 1900 if year >= FIRST_YEAR % 100 else 2000
    return date(century + year, month, day).isoformat()


def _zone(name: str | None, offset: int | None) -> int | tzinfo | None:
    if offset is not None or name is None:
        return offset
    if not (zone := zone_named(name)):
        raise ValueError
    return zone
