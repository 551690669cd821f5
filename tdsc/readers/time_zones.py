"""Time zones as files name them: in a time, or in a column beside it."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
_HOURS |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_WITH_SUMMER_TIME = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_WRITTEN_OUT = re.compile(r"\b(?:Eastern|Central|Mountain|Pacific) (?:Standard |Daylight )?Time$")
_NAME_AFTER_CLOCK = re.compile(r"(.*\d:\d\d(?:\.\d+)?(?: ?[AaPp][Mm]\b)?+) +(\D+)")
# A spreadsheet turns +0530 into 530.
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?)(0?\d|1[0-4])(?::?(00|30|45))?(?:\.0)?")
_LIKE_A_ZONE = re.compile(r"[A-Z]{2,5}|.* Time|[+-]?[\d.:]+")
_SUMMER, _STEP, _WIDEST = timedelta(hours=1), timedelta(minutes=15), timedelta(hours=14)


class ZoneColumn(NamedTuple):
    """A row's `timezone`, and the time that its id holds, if it holds one."""

    value: str
    time_in_id: datetime | None = None

    def zone_of(self, clock: datetime, name: str) -> tzinfo | None:
        """For a `clock` time that the zone's `name` may have followed.

        twint writes the offset of the day on which it ran, which summer time may put an hour off.
        A name that is further off is another zone's of the same letters, as CST is also China's.
        """
        if self.time_in_id:
            offset = clock.replace(microsecond=0) - self.time_in_id.replace(tzinfo=None)
            if abs(offset) <= _WIDEST and not offset % _STEP:
                return timezone(offset)
        own, beside = zone_named(name), _zone_in_column(self.value)
        if own and beside and name not in ("UTC", "GMT", "Z"):
            gap = clock.replace(tzinfo=own) - clock.replace(tzinfo=beside)
            return own if abs(gap) <= _SUMMER else beside
        if not (own or beside) and (name or _LIKE_A_ZONE.fullmatch(self.value)):
            raise ValueError("the time zone is unknown or ambiguous; write it as +0530")
        return own or beside  # a profile's "Quito" says nothing of how the time was written


def zone_named(name: str) -> tzinfo | None:
    if (name := abbreviated(name)) in _WITH_SUMMER_TIME:
        return ZoneInfo(f"America/{_WITH_SUMMER_TIME[name]}")
    return timezone(timedelta(hours=_HOURS[name])) if name in _HOURS else None


def abbreviated(text: str) -> str:
    """With PDT in place of Pacific Daylight Time."""
    return _WRITTEN_OUT.sub(lambda name: "".join(word[0] for word in name[0].split()), text)


def split_zone_name(value: object) -> tuple[object, str]:
    """A time without the words that follow its clock, and those words."""
    match = isinstance(value, str) and _NAME_AFTER_CLOCK.fullmatch(" ".join(value[:200].split()))
    return (match[1], match[2]) if match else (value, "")


@lru_cache(maxsize=256)
def _zone_in_column(value: str) -> tzinfo | None:
    if match := _OFFSET.fullmatch(value):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    return ZoneInfo(value) if "/" in value and value in _all_zones() else zone_named(value)


_all_zones = cache(available_timezones)
