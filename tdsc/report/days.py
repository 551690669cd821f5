"""Chooses the days that a report covers, and reads their daily figures."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, timedelta
from functools import cache
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.post_filter import EVERY_POST, PostFilter
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.errors import InputError
from tdsc.store.reader import Store

DAYS_BY_DEFAULT = 366
TARGETS_READ_OF_A_DAY = 2_000
DAILY_COLUMNS = ["target", "posts", "authors", "net_sentiment"]
LEAST_SHARE_OF_USUAL_POSTS = 0.1
"""A last day with fewer posts than this share of the week's median is taken to be incomplete."""


class NoPosts(InputError):
    """There is nothing to report on."""


class ReportDays:
    """The days of a report from `first` to `last`, by default the store's latest year.

    `days` are those to report on, and `stored_days` also has those before them. `is_latest` says
    that no last day was chosen. `notices` tell the reader if the last day is not the one that they
    would expect. Only the posts that `where` admits count, so a day without any is no day here.
    """

    def __init__(
        self, store: Store, first: date | None, last: date | None, where: PostFilter = EVERY_POST
    ) -> None:
        if first and last and first > last:
            raise InputError(f"--from {first} is after --to {last}. Give the earlier day first.")
        all_days = store.days()
        if not all_days:
            raise NoPosts(
                f"{store.folder}: this store has no posts yet. Add some with `tdsc score`."
            )
        self.store = store
        self.where = where
        self.posts_on: Callable[[str], int] = cache(store.posts_on)
        if where:
            admitted = _admitted_posts_by_day(store, where)
            self.posts_on = admitted.__getitem__
            all_days = sorted(admitted)
        if not all_days:
            raise NoPosts(f"{store.folder}: it has no posts whose {where}. Give fewer --where.")
        whose = f" whose {where}" if where else ""
        self.is_latest = last is None
        self.notices: list[str] = []
        self.stored_days = [day for day in all_days if day <= str(last or date.max)]
        if last is None:
            self._drop_incomplete_last_days(str(first or date.min))
            self._note_if_out_of_date()
        elif self.stored_days and self.stored_days[-1] != str(last):
            self.notices.append(
                f"{last} has no posts{whose}, so the report ends on {self.stored_days[-1]}."
            )
        end = (self.stored_days or all_days)[-1]
        start = str(first) if first else days_before(end, DAYS_BY_DEFAULT - 1)
        self.days = [day for day in self.stored_days if day >= start]
        if not self.days:
            raise NoPosts(
                f"{store.folder}: no posts{whose} between those dates. Choose --from and --to "
                f"within {all_days[0]} to {all_days[-1]}."
            )

    def days_before_last(self, count: int) -> list[str]:
        """Return the store's days among the `count` days before the report's last day."""
        first = days_before(self.days[-1], count)
        return [day for day in self.stored_days[:-1] if day >= first]

    def read_target_sentiment(
        self, days: Sequence[str], always_include: Collection[str]
    ) -> pa.Table:
        """Return these days' `DAILY_COLUMNS` of `target_sentiment`, with a column `date`.

        Of each day, only the most talked about targets are read, and those in `always_include`.
        Under a filter they are counted afresh.
        """
        if self.where:
            return self._count_admitted_votes(days, always_include)
        included = pa.array(list(always_include), pa.string())

        def rows_kept(day: str, table: pa.Table) -> pa.Table:
            is_top = np.arange(len(table)) < TARGETS_READ_OF_A_DAY
            table = table.filter(pc.or_(is_top, pc.is_in(table["target"], included)))
            return table.append_column("date", pa.repeat(day, len(table)))

        tables = self.store.read_sentiment(days, DAILY_COLUMNS)
        return pa.concat_tables(map(rows_kept, days, tables)).combine_chunks()

    def _count_admitted_votes(
        self, days: Sequence[str], always_include: Collection[str]
    ) -> pa.Table:
        """Return each day's posts, authors and net sentiment by target, within the filter."""
        times = TimeRange.between(days[0], days[-1], self.store.settings.timezone)
        with load_votes(self.store, times, where=self.where) as votes:
            votes.database.create_list("included", always_include)
            return votes.database.table(f"""
                select day as date, target, count(*) as posts, count(distinct author) as authors,
                    avg(net) as net_sentiment
                from votes group by day, target
                qualify target in (from included) or {TARGETS_READ_OF_A_DAY} >= row_number() over (
                    partition by day order by posts desc, target
                )
                order by day, posts desc, target
            """)

    def _drop_incomplete_last_days(self, first: str) -> None:
        """Drop last days that lie in the future or have very few posts, and add a notice.

        A report should not end on a misdated post, nor on the first hour of a day that is still
        being collected. At least one day from `first` on is kept.
        """
        days = self.stored_days
        today = self.store.settings.today
        posts_on = self.posts_on
        left_out = []
        while len(days) > 1 and days[-2] >= first:
            usual_posts = median(map(posts_on, days[-8:-1]))
            has_too_few = posts_on(days[-1]) < usual_posts * LEAST_SHARE_OF_USUAL_POSTS
            is_in_the_future = days[0] <= today < days[-1]
            if not (has_too_few or is_in_the_future):
                break
            left_out.append(days.pop())
        if left_out:
            self.notices.append(
                f"Posts after {days[-1]} are left out, because those days have very few posts or "
                f"lie in the future. Posts left out: {sum(map(posts_on, left_out)):,}, "
                f"the last on {left_out[0]}."
            )

    def _note_if_out_of_date(self) -> None:
        """Add a notice if the last day is before yesterday."""
        today = date.fromisoformat(self.store.settings.today)
        age = (today - date.fromisoformat(self.stored_days[-1])).days
        if age > 1:
            self.notices.append(f"The last day shown was {age:,} days old when this was written.")


def _admitted_posts_by_day(store: Store, where: PostFilter) -> dict[str, int]:
    """Return how many posts the filter admits on each of the store's days that has any."""
    all_times = TimeRange.between(None, None, store.settings.timezone)
    with load_votes(store, all_times, [], where=where) as votes:
        return dict(votes.database.rows("select day, posts from day_totals"))


def days_between(first: str, last: str) -> list[str]:
    """Return every day of the calendar from `first` to `last`, both included."""
    count = (date.fromisoformat(last) - date.fromisoformat(first)).days
    return [days_before(last, back) for back in range(count, -1, -1)]


def days_before(day: str, count: int) -> str:
    """Return the day that is `count` days before `day`."""
    return str(date.fromisoformat(day) - timedelta(count))
