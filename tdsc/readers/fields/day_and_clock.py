"""The joining of a day and a time of day that stand in two columns."""

import re
from datetime import datetime, time

from tdsc.readers.dates import CLOCK_WITH_DOTS, NUMBER, SECONDS_PER_DAY, parse_time

# Excel and pandas may put their day zero before a time of day.
_CLOCK = re.compile(r"(?:(?:1899-12-3[01]|19[07]0-01-01|0 days)[ T])?(\d\d?:\d\d.*)")
_CLOCK_WITH_DOTS = re.compile(rf"{CLOCK_WITH_DOTS}(?: \D+)?")
_FRACTION_OF_A_DAY = re.compile(r"0[.,]\d+")
_MIDNIGHT = re.compile(
    r"(?P<day>[^:]{6,40})[T\s](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)?\s?[Aa][Mm])"
    r"(?P<zone>(?:[Z+\s-].*)?)"
)


def join_day_and_clock(day: object, clock: object, midnight_is_day: bool) -> object:
    """Return the values of a date column and a time column as one time, still to be parsed.

    `day` is returned unchanged if it has its own time of day, or if `clock` is not a time of day.
    With `midnight_is_day`, a time of 00:00 in `day` counts as none, because data frames and
    spreadsheets store a day as its midnight.
    """
    time_of_day = _time_of_day(str(clock).strip())
    if not time_of_day:
        return day
    text = str(day).strip()
    if NUMBER.fullmatch(text):
        try:
            parsed = parse_time(text, None)
        except ValueError:
            return day
        if isinstance(parsed, datetime) and not (midnight_is_day and parsed.time() == time()):
            return day
        return f"{parsed:%Y-%m-%d} {time_of_day}"
    if ":" not in text:
        return f"{text} {time_of_day}"
    midnight = _MIDNIGHT.fullmatch(text) if midnight_is_day else None
    if midnight:
        return f"{midnight['day']} {time_of_day} {midnight['zone']}".strip()
    return day


def _time_of_day(text: str) -> str | None:
    """Return the clock time in a cell, or None. A spreadsheet's 0.75 gives 18:00:00."""
    if _FRACTION_OF_A_DAY.fullmatch(text):
        fraction = float(text.replace(",", "."))
        seconds = min(round(fraction * SECONDS_PER_DAY), SECONDS_PER_DAY - 1)
        return str(time(seconds // 3600, seconds // 60 % 60, seconds % 60))
    if _CLOCK_WITH_DOTS.fullmatch(text):
        return text.replace(".", ":")
    clock = _CLOCK.fullmatch(text)
    return clock[1] if clock else None
