"""Works out which days a run touches, has them merged, and adds the changes to its commit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.layout import EMPTY_DAY, day_file, day_folder
from tdsc.store.merge import Batch, Outcome, merge_batch
from tdsc.store.purges import days_holding, read_purged, write_purged
from tdsc.store.staging import Staged
from tdsc.store.tables import TABLES
from tdsc.store.writer import Writer, write_empty_day

POSTS_IN_A_BATCH = 100_000
DAYS_IN_A_BATCH = 32

MapBatches = Callable[
    [Callable[[Batch], dict[str, Outcome]], list[Batch]], Iterable[dict[str, Outcome]]
]


class Update:
    """What one run brings to a store: staged posts, and ids to purge."""

    def __init__(self, writer: Writer, purge: Iterable[str] = ()) -> None:
        self.writer = writer
        self._purge = pa.array(list(purge), pa.string()).unique()
        self._files: dict[str, list[str]] = defaultdict(list)
        self._posts = Counter[str]()

    def add(self, staged: Staged) -> None:
        self._posts.update(staged.days)
        for day in staged.days:
            self._files[day].append(staged.name)

    def merge(
        self, set_aside: Iterable[str] = (), map_batches: MapBatches = map
    ) -> dict[str, Outcome]:
        """A purged post may turn out to have more versions, whose ids then need another round."""
        store, commit = self.writer
        stored, days = set(store.days()), set(self._posts)
        purged = before = read_purged(store)
        fresh = _without(self._purge, purged)
        while True:
            if len(fresh):
                purged = pa.concat_arrays([purged, fresh])
                days |= days_holding(store, fresh)
            merge = partial(merge_batch, store, purged, list(set_aside))
            parts = map_batches(merge, list(self._batches(days, stored)))
            outcomes = {day: outcome for part in parts for day, outcome in part.items()}
            met = [post_id for outcome in outcomes.values() for post_id in outcome.purged_ids]
            if not len(fresh := _without(pa.array(met, pa.string()).unique(), purged)):
                break
        if len(purged) > len(before):
            write_purged(commit, purged)
        self._add_to_commit(outcomes, stored)
        return outcomes

    def _batches(self, days: set[str], stored: set[str]) -> Iterator[Batch]:
        """Days that follow one another share a task, as their posts tend to share staged files."""
        groups: list[list[str]] = []
        for day in sorted(days):
            last = groups[-1] if groups else []
            posts = sum(self._posts[other] for other in [*last, day])
            if last and len(last) < DAYS_IN_A_BATCH and posts <= POSTS_IN_A_BATCH:
                last.append(day)
            else:
                groups.append([day])
        for group in groups:
            files = {name for day in group for name in self._files[day]}
            yield Batch(group, stored.intersection(group), files)

    def _add_to_commit(self, outcomes: dict[str, Outcome], stored: set[str]) -> None:
        commit = self.writer.commit
        filled = {day for day, outcome in outcomes.items() if outcome.changed and outcome.posts}
        emptied = {day for day, outcome in outcomes.items() if not outcome.posts} & stored
        if filled and not stored:
            emptied.add(EMPTY_DAY)
        elif stored and not (stored | filled) - emptied:
            write_empty_day(self.writer)
        for day in sorted(filled | emptied):
            for table in TABLES:
                if day in filled:
                    commit.add_draft(day_file(table, day))
                else:
                    commit.remove(day_folder(table, day))


def _without(ids: pa.Array, others: pa.Array) -> pa.Array:
    return ids.filter(pc.invert(pc.is_in(ids, others)))
