"""The stretch of time that a question is about, and its periods, in the store's time zone."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from tdsc.errors import InputError
from tdsc.readers.dates import parse_time, start_of_day

PERIODS = ("hour", "day", "week", "month", "all")

_AN_INSTANT = timedelta(microseconds=1)
_WEEK_OR_DAY_WITH_OFFSET = re.compile(r"\d-?W\d|\d{4}-\d\d-\d\d[+-]")

When = str | date | None
"""A day, or a time. One that names no zone is in the store's."""


class TimeRange(NamedTuple):
    """From `start`, and until just before `end`."""

    start: datetime
    end: datetime
    zone: ZoneInfo

    @classmethod
    def between(cls, start: When, end: When, timezone: str) -> Self:
        """An `end` that is a day includes that day."""
        zone = ZoneInfo(timezone)
        first = typed_moment(start, zone) if start is not None else datetime(1900, 1, 1, tzinfo=UTC)
        last = typed_moment(end, zone, 1) if end is not None else datetime(3000, 1, 1, tzinfo=UTC)
        if first >= last:
            raise InputError(f"The range from {start} to {end} is empty. Give the earlier first.")
        return cls(first, last, zone)

    def among(self, days: list[str]) -> list[str]:
        """Those that it touches."""
        first, last = map(self.day_of, (self.start, self.end - _AN_INSTANT))
        return [day for day in days if first <= day <= last]

    def day_of(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d}"

    def periods_cut(self, per: str) -> set[str]:
        """The names of those in whose course it starts or ends."""

        def name(moment: datetime) -> str:
            if per == "hour":
                return name_of_hour(moment, self.zone)
            return name_of_period(self.day_of(moment), per)

        return {name(x) for x in (self.start, self.end) if name(x) == name(x - _AN_INSTANT)}

    def days_cut_by(self, *moments: datetime) -> list[str]:
        """Those in whose course the range starts or ends, or one of these moments lies."""
        return [
            self.day_of(moment)
            for moment in (self.start, self.end, *moments)
            if self.day_of(moment) == self.day_of(moment - _AN_INSTANT)
        ]


def typed_moment(given: str | date, zone: ZoneInfo, days_later: int = 0) -> datetime:
    """In UTC. A day stands for its start, or for that of one `days_later`."""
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
    """With its offset, which tells apart the two hours of one name when the clocks go back."""
    return moment.astimezone(zone).replace(minute=0).isoformat(timespec="minutes")


def name_of_period(day: str, per: str) -> str:
    """A week is named by its Monday."""
    if per == "week":
        return str(date.fromisoformat(day) - timedelta(date.fromisoformat(day).weekday()))
    return day[: len("2020-11")] if per == "month" else day
