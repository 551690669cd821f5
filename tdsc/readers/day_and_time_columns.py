"""Joins a day and a time of day that stand in two columns."""

import re
from datetime import datetime, time

from tdsc.readers.dates import parse_time

# Excel and pandas may put their day zero before a time of day.
_CLOCK = re.compile(r"(?:(?:1899-12-3[01]|19[07]0-01-01|0 days)[ T])?(\d\d?:\d\d.*)")
_SHARE_OF_A_DAY = re.compile(r"0[.,]\d+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_MIDNIGHT = re.compile(
    r"(?P<day>[^:]{6,40})[T\s](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)?\s?[Aa][Mm])"
    r"(?P<zone>(?:[Z+\s-].*)?)"
)
_SECONDS_A_DAY = 86_400


def with_clock(day: object, clock: object, midnight_is_day: bool) -> object:
    """`day` as it is, if it has its own time of day or `clock` is none.

    Data frames and spreadsheets store a day as its midnight.
    """
    if not (time_of_day := _time_of_day(str(clock).strip())):
        return day
    text = str(day).strip()
    if _NUMBER.fullmatch(text):
        try:
            moment = parse_time(text, None)
        except ValueError:
            return day
        if isinstance(moment, datetime) and not (midnight_is_day and moment.time() == time()):
            return day
        return f"{moment:%Y-%m-%d} {time_of_day}"
    if ":" not in text:
        return f"{text} {time_of_day}"
    if midnight_is_day and (midnight := _MIDNIGHT.fullmatch(text)):
        return f"{midnight['day']} {time_of_day} {midnight['zone']}".strip()
    return day


def _time_of_day(text: str) -> str | None:
    if _SHARE_OF_A_DAY.fullmatch(text):
        seconds = min(round(float(text.replace(",", ".")) * _SECONDS_A_DAY), _SECONDS_A_DAY - 1)
        return str(time(seconds // 3600, seconds // 60 % 60, seconds % 60))
    return clock[1] if (clock := _CLOCK.fullmatch(text)) else None
