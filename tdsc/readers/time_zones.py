"""Time zones as files name them: in a time, or in a column beside it."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

_OFFSET_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
_OFFSET_HOURS |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_WITH_SUMMER_TIME = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_WRITTEN_OUT = re.compile(r"\b(?:Eastern|Central|Mountain|Pacific) (?:Standard |Daylight )?Time$")
_NAME_AFTER_CLOCK = re.compile(r"(.*\d:\d\d(?:\.\d+)?(?: ?[AaPp][Mm]\b)?+) +(\D+)")
# A spreadsheet turns +0530 into 530.
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?)(0?\d|1[0-4])(?::?(00|30|45))?(?:\.0)?")
_LIKE_A_ZONE = re.compile(r"[A-Z]{2,5}|.* Time|[+-]?[\d.:]+")
_SUMMER_TIME_SHIFT = timedelta(hours=1)
# Every zone's offset from UTC is a multiple of 15 minutes, and at most 14 hours.
_OFFSET_STEP = timedelta(minutes=15)
_MAX_OFFSET = timedelta(hours=14)
_MAX_CHARACTERS_SEARCHED = 200

_all_zone_names = cache(available_timezones)


class ZoneColumn(NamedTuple):
    """The evidence that a row with a `timezone` column has for the zone of its time."""

    value: str
    """The content of that column."""
    time_in_id: datetime | None = None
    """The time that the row's id encodes, as a tweet's does."""

    def zone_of(self, clock: datetime, name: str) -> tzinfo | None:
        """Decide in which zone a row's `clock` time was written, or return None if nothing says.

        `name` is the zone's name that was written after the time, or "". The time in the id
        decides, if it differs from the clock by a possible offset. Otherwise the name wins over the
        column if they are at most an hour apart: twint writes the offset of the day on which it
        ran, which summer time may put an hour off. A name that is further off is another zone's
        with the same letters, as CST is also China's, so the column wins. Raise `ValueError` if a
        zone seems to be given but is not known.
        """
        if self.time_in_id:
            offset = clock.replace(microsecond=0) - self.time_in_id.replace(tzinfo=None)
            if abs(offset) <= _MAX_OFFSET and not offset % _OFFSET_STEP:
                return timezone(offset)
        from_name = zone_named(name)
        from_column = _zone_in_column(self.value)
        if from_name and from_column and name not in ("UTC", "GMT", "Z"):
            gap = clock.replace(tzinfo=from_name) - clock.replace(tzinfo=from_column)
            return from_name if abs(gap) <= _SUMMER_TIME_SHIFT else from_column
        if not (from_name or from_column) and (name or _LIKE_A_ZONE.fullmatch(self.value)):
            raise ValueError("the time zone is unknown or ambiguous; write it as +0530")
        # A profile's "Quito" says nothing of how the time was written, and gives None.
        return from_name or from_column


def zone_named(name: str) -> tzinfo | None:
    """Return the zone with a name such as EST, ET or Eastern Time, or None if it is unknown."""
    abbreviation = abbreviate_zone(name)
    if abbreviation in _WITH_SUMMER_TIME:
        return ZoneInfo(f"America/{_WITH_SUMMER_TIME[abbreviation]}")
    if abbreviation in _OFFSET_HOURS:
        return timezone(timedelta(hours=_OFFSET_HOURS[abbreviation]))
    return None


def abbreviate_zone(text: str) -> str:
    """Return the text with a US zone at its end shortened, as Pacific Daylight Time is to PDT."""
    return _WRITTEN_OUT.sub(lambda name: "".join(word[0] for word in name[0].split()), text)


def split_zone_name(value: object) -> tuple[object, str]:
    """Split a time such as "2020-11-04 10:00 IST" into the time and the words after it, or ""."""
    if not isinstance(value, str):
        return value, ""
    match = _NAME_AFTER_CLOCK.fullmatch(" ".join(value[:_MAX_CHARACTERS_SEARCHED].split()))
    return (match[1], match[2]) if match else (value, "")


@lru_cache(maxsize=256)
def _zone_in_column(value: str) -> tzinfo | None:
    """Return the zone that a cell gives, such as +0530, America/New_York or EST, or None."""
    if match := _OFFSET.fullmatch(value):
        sign, hours, minutes = match.groups()
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return timezone(-offset if sign == "-" else offset)
    return ZoneInfo(value) if "/" in value and value in _all_zone_names() else zone_named(value)
