"""The parser of dates and times, in their usual spellings.

A time that names no zone is in UTC, as platforms export it.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

from tdsc.readers.ambiguous_dates import (
    FIRST_YEAR,
    NUMERIC_DATE,
    AmbiguousDate,
    DateOrder,
    read_numeric_date,
)
from tdsc.readers.time_zones import (
    UnknownZone,
    ZoneColumn,
    abbreviate_zone,
    split_zone_name,
    zone_named,
)

LAST_YEAR = 2099
SECONDS_PER_DAY = 86_400

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
CLOCK_WITH_DOTS = r"([012]?\d)\.([0-5]\d)(?:\.([0-5]\d))?"
"""A pattern for a time of day as much of Europe writes it: half past ten is 10.30."""

_MAX_TIME_LENGTH = 100  # characters; a longer text is not given to dateutil
_MAX_SPREADSHEET_DAYS = 100_000  # a larger number is taken for Unix time
_MAX_UNIX_SECONDS = 10**10  # a larger number is in a finer unit than seconds
_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
# Twitter's API v1.1 writes Tue Nov 24 04:30:00 +0000 2020.
_CTIME_WITH_ZONE = re.compile(
    rf"[A-Z][a-z][a-z] ({'|'.join(_MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}) (\d{{4}})"
)
_CLOCK = re.compile(r"\d:\d\d(?P<seconds>:\d\d)?")
_DATE_WITHOUT_SEPARATORS = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_CLOCK_WITH_DOTS = re.compile(rf"(?<=[ T]){CLOCK_WITH_DOTS}(?![\d.])")
_OFFSET_AT_END = re.compile(r"[+-]\d\d:\d\d$")
_YEAR_OR_NUMERIC_DATE = re.compile(rf"\d{{4}}|{NUMERIC_DATE.pattern}")
_REMARK_AFTER_OFFSET = re.compile(r"([+-]\d\d:?\d\d) ?\([^)]*\)$")
_LETTERS_AFTER_OFFSET = re.compile(r"(?<=\d [+-]\d{4}) [A-Z]{3,5}$")  # as Go prints a time
_BEFORE_A_ZONES_NAME = re.compile(r"(.+) ([A-Z][a-z]+/[\w/-]+)")
_IN_BRACKETS = re.compile(r" ?\(([^)]*)\)$")
# dateutil reads GMT-0500 the POSIX way, east of Greenwich. Browsers write it for west.
_MISLEADS_DATEUTIL = re.compile(r"(?:GMT|UTC) ?(?=[+-])|·")
_DAY_AND_OFFSET = re.compile(
    r"([^:]{8,40}?) ?(?:Z|\+\d\d(?::?\d\d)?|-\d\d:\d\d|(?:(?<= )|(?<=-\d\d-\d\d))-\d{4})"
)
_MINUTE = timedelta(minutes=1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Moment(NamedTuple):
    """A time in UTC, with the offset and the precision with which it was written."""

    created_at: datetime
    utc_offset: int | None
    """The offset in minutes with which it was written, or None if no zone was named."""
    precision: Literal["estimate", "day", "minute", "second"]
    """The finest unit that was written, or "estimate" for a time made from "3 weeks ago"."""

    @property
    def lacks_zone(self) -> bool:
        """Return whether it is a time on some clock, whose zone was not written."""
        return self.utc_offset is None and self.precision != "estimate"

    @property
    def clock(self) -> datetime:
        """Return the time as it was written, with no zone."""
        return self.created_at.replace(tzinfo=None) + timedelta(minutes=self.utc_offset or 0)

    def in_zone(self, zone: tzinfo) -> "Moment":
        """Return the moment at which a clock in this zone shows the time that was written."""
        local = self.clock.replace(tzinfo=zone)
        return Moment(local.astimezone(UTC), _offset_in_minutes(local), self.precision)

    @property
    def may_be_cut(self) -> bool:
        """Return whether a spreadsheet may have dropped its seconds.

        A spreadsheet saves a time with no zone, and on the minute.
        """
        return self.utc_offset is None and not self.created_at.second


def read_time(
    value: object, order: DateOrder | None, zone: ZoneInfo, column: ZoneColumn | None = None
) -> Moment:
    """Parse the time of one row of a file, and convert it to UTC.

    A date with no time of day is that day's first moment in `zone`. `column` is the row's time
    zone column, which applies to a time with no offset. Raise `AmbiguousDate` if the date needs an
    `order` and none is given, and `ValueError` if the value is not a time.
    """
    value = _in_usual_spelling(value)
    without_zone_name, zone_name = split_zone_name(value) if column else (value, "")
    written = _parse_and_check(without_zone_name, order)
    if not isinstance(written, datetime):
        return start_of_day(written, zone)
    if column and not written.tzinfo:
        written = written.replace(tzinfo=column.zone_of(written, zone_name))
    clock = _CLOCK.search(value) if isinstance(value, str) else None
    return Moment(
        created_at=written.astimezone(UTC) if written.tzinfo else written.replace(tzinfo=UTC),
        utc_offset=_offset_in_minutes(written),
        precision="minute" if clock and not clock["seconds"] else "second",
    )


def start_of_day(day: date, zone: ZoneInfo) -> Moment:
    """Return the midnight with which the day starts in `zone`."""
    midnight = datetime.combine(day, time(), zone)
    return Moment(midnight.astimezone(UTC), _offset_in_minutes(midnight), "day")


def parse_time(value: object, order: DateOrder | None) -> date:
    """Parse a time that stands alone, such as the value of a flag.

    Return a `datetime` with any zone that is written, or a `date` if no time of day is.
    """
    return _parse_and_check(_in_usual_spelling(value), order)


def is_time(text: str) -> bool:
    """Return whether the text is a date or a time, even one with an unclear date or zone."""
    try:
        return bool(parse_time(text, None))
    except ValueError as error:
        return isinstance(error, AmbiguousDate | UnknownZone)


def _parse_and_check(value: object, order: DateOrder | None) -> date:
    """Parse a time, or raise a `ValueError` for the user if it is none or its year is implausible.

    The error does not quote the value, which may be a post's text in the wrong column.
    """
    try:
        parsed = value if isinstance(value, date) else _parse(str(value), order)
    except (AmbiguousDate, UnknownZone):
        raise
    except (ValueError, OverflowError):
        raise ValueError(
            "the time is not a date in a known zone; write it as 2020-11-03T23:30-05:00"
        ) from None
    if not FIRST_YEAR <= parsed.year <= LAST_YEAR:
        raise ValueError(f"the time is not a date from {FIRST_YEAR} to {LAST_YEAR}")
    return parsed


def _offset_in_minutes(moment: datetime) -> int | None:
    """Return the time's offset from UTC in minutes, or None if it has no zone."""
    offset = moment.utcoffset()
    return None if offset is None else offset // _MINUTE


def _in_usual_spelling(value: object) -> object:
    """Return a written time with plain spaces, colons in its time of day, and no brackets.

    Browsers put a thin space before PM, and the zone's name in brackets after its offset. Without
    an offset, the brackets hold the zone itself.
    """
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())
    if len(text) > _MAX_TIME_LENGTH:
        return text
    if text.endswith(")"):
        text = _IN_BRACKETS.sub(r" \1", _REMARK_AFTER_OFFSET.sub(r"\1", text))
    if "." in text and not _CLOCK.search(_OFFSET_AT_END.sub("", text)):
        text = _CLOCK_WITH_DOTS.sub(_with_colons_if_after_date, text)
    return text


def _with_colons_if_after_date(clock: re.Match[str]) -> str:
    """Return 10.30 as 10:30, unless no date precedes it, as it is then the date itself."""
    if not _YEAR_OR_NUMERIC_DATE.search(clock.string, 0, clock.start()):
        return clock[0]
    return ":".join(filter(None, clock.groups()))


def _parse(text: str, order: DateOrder | None) -> date:
    """Parse a date or a time in any spelling, trying the common and quick ones first."""
    if match := _CTIME_WITH_ZONE.fullmatch(text):
        month, day, clock, zone, year = match.groups()
        return datetime.fromisoformat(f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{clock}{zone}")
    if NUMBER.fullmatch(text) and not _DATE_WITHOUT_SEPARATORS.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if match := _DAY_AND_OFFSET.fullmatch(text):
        before_offset = _parse(match[1], order)
        if not isinstance(before_offset, datetime):
            return before_offset  # the parsers below would take the offset for a time of day
    if not text.isdigit():
        has_clock = len(text) > len("2020-11-03")
        with suppress(ValueError):
            return datetime.fromisoformat(text) if has_clock else date.fromisoformat(text)
    return _parse_with_dateutil(text, order)


def _parse_with_dateutil(text: str, order: DateOrder | None) -> date:
    """Parse a freely written date or time. Raise `ValueError` if it lacks a day, month or year."""
    if len(text) > _MAX_TIME_LENGTH:
        raise ValueError
    if match := _BEFORE_A_ZONES_NAME.fullmatch(text):
        written, zone = _parse(match[1], order), zone_named(match[2])
        if not zone:
            raise ValueError
        if isinstance(written, datetime) and not written.tzinfo:
            return written.replace(tzinfo=zone)
        return written
    text = _LETTERS_AFTER_OFFSET.sub("", text)
    text = _MISLEADS_DATEUTIL.sub(" ", abbreviate_zone(text))
    text = NUMERIC_DATE.sub(lambda match: str(read_numeric_date(match, order)), text)
    # dateutil fills what is missing from a default, so two defaults show what was given.
    one = parser.parse(text, default=datetime(2000, 1, 1, 0), tzinfos=_zone_for_dateutil)
    other = parser.parse(text, default=datetime(2004, 3, 2, 1), tzinfos=_zone_for_dateutil)
    if one.date() != other.date():
        raise ValueError
    has_clock = one == other
    return one if has_clock else one.date()


def _from_number(number: float) -> date:
    """Convert a spreadsheet's count of days, or Unix time in seconds, ms, µs or ns, to a time."""
    if number < _MAX_SPREADSHEET_DAYS:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * SECONDS_PER_DAY))
        return moment.date() if number.is_integer() else moment
    for units_per_second in (1, 10**3, 10**6, 10**9):
        if number < _MAX_UNIX_SECONDS * units_per_second:
            return _UNIX_EPOCH + timedelta(seconds=number / units_per_second)
    raise ValueError


def _zone_for_dateutil(name: str | None, offset: int | None) -> int | tzinfo | None:
    """Return the zone for a name or an offset that dateutil has found in a time.

    An unknown name raises `UnknownZone`, where dateutil itself would ignore it.
    """
    if offset is not None or name is None:
        return offset
    zone = zone_named(name)
    if not zone:
        raise UnknownZone(name)
    return zone
