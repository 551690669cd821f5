"""The days on which another record of a post may lie, if a source has the wrong time zone."""

from datetime import date, datetime, timedelta


def neighbouring_days(day: str) -> list[str]:
    """Return the day before, the day itself and the day after, each as YYYY-MM-DD."""
    return [str(date.fromisoformat(day) + timedelta(days=step)) for step in (-1, 0, 1)]


def days_around(moment: datetime) -> list[str]:
    """Return the five days around a time in UTC.

    They include the `neighbouring_days` of the time's day, whatever the store's zone is.
    """
    return [str(moment.date() + timedelta(days=step)) for step in range(-2, 3)]
