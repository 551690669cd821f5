"""Reads a stretch of a store's days. It takes no lock and writes nothing."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import cache
from statistics import median
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.errors import InputError
from tdsc.store.layout import Store

DAYS_UNASKED = 366
TARGETS_READ_OF_A_DAY = 2_000
SHARE_OF_A_WHOLE_DAY = 0.1
READERS = 4

Result = TypeVar("Result")


class NoPosts(InputError):
    """There is nothing to report on."""


class ReportDays:
    """`days` are those to report on, and `stored_days` also has those before them.

    `notices` tell the reader where the last day is not the one that they would expect.
    """

    def __init__(self, store: Store, first: date | None, last: date | None) -> None:
        self.store, folder = store, store.folder
        if first and last and first > last:
            raise InputError(f"--from {first} is after --to {last}. Give the earlier day first.")
        if not (stored := self.store.days()):
            raise NoPosts(f"{folder}: this store has no posts yet. Add some with `tdsc score`.")
        self.is_latest, self.notices = last is None, list[str]()
        self.stored_days = [day for day in stored if day <= str(last or date.max)]
        if last is None:
            self._end_on_a_whole_day(str(first or date.min))
        elif self.stored_days and self.stored_days[-1] != str(last):
            self.notices.append(f"{last} has no posts, so this ends on {self.stored_days[-1]}.")
        start = (
            str(first) if first else days_before((self.stored_days or stored)[-1], DAYS_UNASKED - 1)
        )
        self.days = [day for day in self.stored_days if day >= start]
        if not self.days:
            raise NoPosts(
                f"{folder}: no posts between those dates. Choose --from and --to within "
                f"{stored[0]} to {stored[-1]}."
            )

    def days_before_last(self, count: int) -> list[str]:
        return [day for day in self.stored_days[:-1] if day >= days_before(self.days[-1], count)]

    def daily(self, days: Sequence[str], also: Collection[str]) -> pa.Table:
        """`target_sentiment` with a `date`, for each day's most talked about and `also` these."""

        def of_day(day: str) -> pa.Table:
            table = self.store.read_day("target_sentiment", day)
            is_top = np.arange(len(table)) < TARGETS_READ_OF_A_DAY
            table = table.filter(pc.or_(is_top, is_among(table, also)))
            return table.append_column("date", pa.repeat(day, len(table)))

        return pa.concat_tables(each_day(of_day, days)).combine_chunks()

    def _end_on_a_whole_day(self, first: str) -> None:
        """Not on a misdated post, nor on the first hour of a day that is still being collected."""
        days, today, left_out = self.stored_days, self.store.settings.today, []
        posts = cache(self.store.posts_on)
        while days[1:] and days[-2] >= first:
            is_sliver = posts(days[-1]) < median(map(posts, days[-8:-1])) * SHARE_OF_A_WHOLE_DAY
            if not (is_sliver or days[0] <= today < days[-1]):
                break
            left_out.append(days.pop())
        if left_out:
            self.notices.append(
                f"Posts after {days[-1]} are left out, as their days have too few or lie in the "
                f"future: {sum(map(posts, left_out)):,}, the last on {left_out[0]}."
            )
        if days[-1] < days_before(today, 1):
            age = date.fromisoformat(today) - date.fromisoformat(days[-1])
            self.notices.append(f"The last day is {age.days:,} days before this was written.")


def each_day(read: Callable[[str], Result], days: Sequence[str]) -> list[Result]:
    with ThreadPoolExecutor(READERS) as pool:
        return list(pool.map(read, days))


def is_among(table: pa.Table, targets: Collection[str]) -> pa.ChunkedArray:
    return pc.is_in(table["target"], pa.array(list(targets), pa.string()))


def days_between(first: str, last: str) -> list[str]:
    count = (date.fromisoformat(last) - date.fromisoformat(first)).days
    return [days_before(last, back) for back in range(count, -1, -1)]


def days_before(day: str, count: int) -> str:
    return str(date.fromisoformat(day) - timedelta(count))
