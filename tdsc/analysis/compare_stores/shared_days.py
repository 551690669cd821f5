"""Chooses the days over which two stores are compared."""

from tdsc.analysis.time_range import TimeRange, When
from tdsc.errors import InputError
from tdsc.store.reader import Store


def shared_days(old: Store, new: Store, start: When, end: When) -> tuple[list[str], list[str]]:
    """Return the days in the range that both stores have, and notes on how their days differ."""
    times = TimeRange.between(start, end, old.settings.timezone)
    _require_whole_days(times, start, end)
    old_days = set(times.days_touched(old.days()))
    new_days = set(times.days_touched(new.days()))
    days = sorted(old_days & new_days)
    if not days:
        in_range = " in that range" if start or end else ""
        raise InputError(
            f"{old.folder} and {new.folder} have no day in common{in_range}. "
            "Make the second from the first with `tdsc rescore`."
        )
    notes = []
    if old.settings.timezone != new.settings.timezone:
        notes.append(
            f"Warning: the stores have different time zones, {old.settings.timezone} and "
            f"{new.settings.timezone}, so their days end at different times. "
            "That alone changes the daily figures."
        )
    if old_days != new_days:
        notes.append(f"Days left out, as only one store has them: {len(old_days ^ new_days):,}")
    unequal = [day for day in days if old.manifest.days[day].posts != new.manifest.days[day].posts]
    if unequal:
        notes.append(
            f"Days on which the stores have different numbers of posts: {len(unequal):,}, the "
            f"first being {unequal[0]}. Part of a difference may come from that."
        )
    return days, notes


def _require_whole_days(times: TimeRange, start: When, end: When) -> None:
    """Refuse the user's start or end of a range if it lies in the middle of a day."""
    for typed, moment in ((start, times.start), (end, times.end)):
        if typed and times._replace(start=moment, end=moment).days_cut_by():
            raise InputError(
                f"{typed}: stores are compared by whole days. Give a day without a time."
            )
