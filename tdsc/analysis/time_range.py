"""Reads the times that a user types, and names periods, all in the store's time zone."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from tdsc.errors import InputError
from tdsc.readers.dates import parse_time, start_of_day

PERIODS = ("hour", "day", "week", "month", "all")

_AN_INSTANT = timedelta(microseconds=1)
_EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)
_LATEST = datetime(3000, 1, 1, tzinfo=UTC)
_WEEK_OR_DAY_WITH_OFFSET = re.compile(r"\d-?W\d|\d{4}-\d\d-\d\d[+-]")

When = str | date | None
"""A day or a time, or None for no limit. A time that names no zone is in the store's."""


class TimeRange(NamedTuple):
    """The time from `start` until just before `end`. Its days are those of `zone`."""

    start: datetime
    end: datetime
    zone: ZoneInfo

    @classmethod
    def between(cls, start: When, end: When, timezone: str) -> Self:
        """Return the range between the user's two days or times. An `end` that is a day counts.

        None stands for no limit. An empty range is refused.
        """
        zone = ZoneInfo(timezone)
        first = _EARLIEST if start is None else parse_moment(start, zone)
        last = _LATEST if end is None else parse_moment(end, zone, days_later=1)
        if first >= last:
            raise InputError(f"The range from {start} to {end} is empty. Give the earlier first.")
        return cls(first, last, zone)

    def days_touched(self, days: list[str]) -> list[str]:
        """Return those of `days` that lie wholly or partly in the range."""
        first = self.day_of(self.start)
        last = self.day_of(self.end - _AN_INSTANT)
        return [day for day in days if first <= day <= last]

    def day_of(self, moment: datetime) -> str:
        """Return the moment's day in the range's zone, as YYYY-MM-DD."""
        return f"{moment.astimezone(self.zone):%Y-%m-%d}"

    def periods_cut(self, per: str) -> set[str]:
        """Return the names of the periods that the range starts or ends in the middle of.

        `per` is the length of a period, such as "hour" or "week".
        """

        def period_of(moment: datetime) -> str:
            if per == "hour":
                return name_of_hour(moment, self.zone)
            return name_of_period(self.day_of(moment), per)

        return {
            period_of(moment)
            for moment in (self.start, self.end)
            if period_of(moment) == period_of(moment - _AN_INSTANT)
        }

    def days_cut_by(self, *moments: datetime) -> list[str]:
        """Return the days that the range's start, its end or one of `moments` cuts in two."""
        return [
            self.day_of(moment)
            for moment in (self.start, self.end, *moments)
            if self.day_of(moment) == self.day_of(moment - _AN_INSTANT)
        ]


def parse_moment(given: str | date, zone: ZoneInfo, days_later: int = 0) -> datetime:
    """Return a day or time that the user gave as a moment in UTC.

    A day stands for its start, or for the start of the day `days_later`. An ambiguous date is
    refused, and so is a time that the clocks skipped or showed twice.
    """
    unclear = f"{given}: not one clear day or time. Write it as 2020-11-03 or 2020-11-03T21:00."
    if _WEEK_OR_DAY_WITH_OFFSET.search(str(given)):
        raise InputError(unclear)
    try:
        written = parse_time(given, None)
    except ValueError:
        raise InputError(unclear) from None
    if not isinstance(written, datetime):
        return start_of_day(written + timedelta(days_later), zone).created_at
    if written.tzinfo:
        return written.astimezone(UTC)
    one, other = (written.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if one.utcoffset() != other.utcoffset():
        raise InputError(
            f"{given}: the clocks changed then in {zone}. Add the offset, as in "
            f"{one.isoformat(timespec='minutes')} or {other.isoformat(timespec='minutes')}."
        )
    return one.astimezone(UTC)


def name_of_hour(moment: datetime, zone: ZoneInfo) -> str:
    """Return the start of the moment's hour, such as 2020-11-01T01:00-04:00.

    The offset tells apart the two hours of one name on the night when the clocks go back.
    """
    return moment.astimezone(zone).replace(minute=0).isoformat(timespec="minutes")


def name_of_period(day: str, per: str) -> str:
    """Name the day's week by its Monday, or its month as 2020-11, if `per` is "week" or "month".

    For any other `per`, return the day itself.
    """
    if per == "week":
        parsed = date.fromisoformat(day)
        return str(parsed - timedelta(parsed.weekday()))
    return day[: len("2020-11")] if per == "month" else day
