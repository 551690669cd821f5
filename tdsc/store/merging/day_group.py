"""The days that a merge works on together, and how their work is given to tasks."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.purge_list import Purges
from tdsc.records import OpenLine, short_hash
from tdsc.storage import StoragePath
from tdsc.store.day_tasks import POSTS_OF_A_LARGE_DAY, MapTasks
from tdsc.store.merging.parts import ByteRange, Parts
from tdsc.store.reader import Store

_Result = TypeVar("_Result")


class DayGroup(NamedTuple):
    """Days that a merge works on together, and others that may have records of their posts.

    `chunks` are this run's files of scored records for all those days, which have so many `staged`
    records. `earlier_chunks` are files of interrupted runs that have some of their scores. Both are
    by number. Once the records are decided, `verdicts` has what becomes of them.
    """

    days: list[str]
    related_days: list[str]
    chunks: dict[int, StoragePath]
    earlier_chunks: dict[int, StoragePath]
    staged: int = 0
    posts_in_a_part: int = POSTS_OF_A_LARGE_DAY
    verdicts: tuple[ByteRange, ...] = ()

    @property
    def all_days(self) -> list[str]:
        """Return the group's own days, then the others that may have records of their posts."""
        return [*self.days, *self.related_days]

    def parts(self, store: Store) -> Parts:
        """Return the parts into which the work on the group's stored and new posts is split."""
        posts = self.staged + sum(store.manifest.day(day).posts for day in self.all_days)
        return Parts(store, max(math.ceil(posts / self.posts_in_a_part), 1))


class Exclusions(NamedTuple):
    """What must not be in the store: input files by name, purged posts and half-written lines."""

    files: list[str]
    purges: Purges
    cut_lines: list[OpenLine]


def map_groups(
    work: Callable[[Store, DayGroup, MapTasks], _Result],
    store: Store,
    groups: list[DayGroup],
    map_tasks: MapTasks,
) -> Iterator[_Result]:
    """Do some work on each group of days, and yield the results in any order.

    `work` runs its steps through the `map` that it is given. A group of one part takes all its
    steps in a single task. A larger one is led from here, with a task for each step and part.
    """
    small = [group for group in groups if group.parts(store).count == 1]
    yield from map_tasks(partial(_in_one_task, work, store), small)
    for group in groups:
        if group.parts(store).count > 1:
            yield work(store, group, map_tasks)


def _in_one_task(
    work: Callable[[Store, DayGroup, MapTasks], _Result], store: Store, group: DayGroup
) -> _Result:
    """Do all the steps of some work on a group in this process."""
    return work(store, group, map)


def are_from_cut_lines(records: pa.Table, cut_lines: Iterable[OpenLine]) -> np.ndarray:
    """Return, for each record, whether it was made from one of these half-written lines."""
    found = np.zeros(len(records), bool)
    for line in cut_lines:
        for row in np.flatnonzero(pc.equal(records["created_at"], line.created_at)):
            found[row] |= short_hash(records["record_hash"][row].as_py()) == line.fingerprint
    return found
