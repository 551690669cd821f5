"""Works out which days a run touches, has them merged, and adds the changes to its commit."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa

from tdsc.records import OpenLine
from tdsc.store.identity import neighbours
from tdsc.store.index import days_naming, linked_days
from tdsc.store.layout import AUDITS, EMPTY_DAY, PURGED, as_parquet, day_file, day_folder
from tdsc.store.manifest import Day
from tdsc.store.matching import is_among
from tdsc.store.merge import Batch, Exclusions, Outcome, merge_batch, purges_learned
from tdsc.store.purges import Purges
from tdsc.store.staging import Staged
from tdsc.store.tables import TABLES
from tdsc.store.writer import Writer, write_empty_day

POSTS_IN_A_BATCH = 100_000
DAYS_IN_A_BATCH = 32

MapBatches = Callable[[Callable[[Batch], Any], list[Batch]], Iterable[Any]]


class Update:
    """What one run brings to a store: staged posts, and posts to purge."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.purges = Purges.read(writer.store)
        self._size_of_purges, self._unsought = len(self.purges), Purges()
        self._days_with_purged: set[str] = set()
        self._files: dict[str, list[str]] = defaultdict(list)
        self._ids: dict[str, list[np.ndarray]] = defaultdict(list)
        self._posts = Counter[str]()

    def add(self, staged: Staged) -> None:
        self._posts.update(staged.days)
        for day in staged.days:
            self._files[day].append(staged.name)
            self._ids[day].append(np.array(staged.ids[day], np.int64))

    def purge(self, purges: Purges) -> None:
        if len(fresh := purges - self.purges):
            self.purges, self._unsought = self.purges | fresh, self._unsought | fresh

    def complete_purges(self, set_aside: Iterable[str], map_batches: MapBatches) -> None:
        """Follow purged posts to their other versions and their retweets, until none is left."""
        store = self.writer.store
        while len(self.purges):
            fresh, self._unsought = self._unsought, Purges()
            days = days_naming(store, fresh.names()) | (fresh.days() & store.manifest.days.keys())
            learn = partial(purges_learned, store, Exclusions(list(set_aside), self.purges, []))
            found = list(map_batches(learn, list(self._batches({*days, *self._posts}, {}, []))))
            self.purge(reduce(operator.or_, (learned for learned, _ in found), Purges()))
            self._days_with_purged.update(day for _, own in found for day in own)
            if not len(self._unsought):
                return

    def merge(
        self,
        set_aside: Iterable[str] = (),
        cut_lines: Iterable[OpenLine] = (),
        map_batches: MapBatches = map,
    ) -> dict[str, Outcome]:
        """The outcome of each day that was looked at."""
        self.complete_purges(set_aside, map_batches)
        exclusions = Exclusions(list(set_aside), self.purges, list(cut_lines))
        related = self._related_days()
        days = {*related, *self._days_with_purged, *(line.day for line in exclusions.cut_lines)}

        def merged(days: set[str], arrivals: list[Staged]) -> dict[str, Outcome]:
            merge = partial(merge_batch, self.writer.store, exclusions)
            parts = map_batches(merge, list(self._batches(days, related, arrivals)))
            return {day: outcome for part in parts for day, outcome in part.items()}

        outcomes = merged(days, [])
        if moved := [outcome.departures for outcome in outcomes.values() if outcome.departures]:
            outcomes |= merged({day for staged in moved for day in staged.days}, moved)
        self._add_to_commit(outcomes)
        return outcomes

    def _related_days(self) -> dict[str, set[str]]:
        """For each day that staged records may touch, the days that may have its posts' records."""
        store = self.writer.store
        hashes = {day: np.unique(np.concatenate(parts)) for day, parts in self._ids.items()}
        pairs = linked_days(store, hashes)
        pairs |= {(day, other) for day in self._posts for other in neighbours(day)}
        related: dict[str, set[str]] = defaultdict(set)
        for day, other in pairs:
            if other in self._posts or other in store.manifest.days:
                related[day].add(other)
                related[other].add(day)
        return related

    def _batches(
        self, days: set[str], related: dict[str, set[str]], arrivals: list[Staged]
    ) -> Iterator[Batch]:
        """Days that follow one another share a task, as their posts tend to share staged files."""
        stored = self.writer.store.manifest.days
        groups: list[list[str]] = []
        for day in sorted(days):
            last = groups[-1] if groups else []
            posts = sum(self._posts[x] + stored.get(x, Day(0, [])).posts for x in [*last, day])
            if last and len(last) < DAYS_IN_A_BATCH and posts <= POSTS_IN_A_BATCH:
                last.append(day)
            else:
                groups.append([day])
        for group in groups:
            others = sorted({x for day in group for x in related.get(day, ())}.difference(group))
            files = {day: self._files[day] for day in (*group, *others) if day in self._files}
            arriving = [x.name for x in arrivals if not x.days.keys().isdisjoint(group)]
            yield Batch(group, others, files, arriving)

    def _add_to_commit(self, outcomes: dict[str, Outcome]) -> None:
        store, commit = self.writer
        filled = before = set(store.days())
        for name, (day, drafts, *_) in sorted(outcomes.items()):
            if drafts is None:
                continue
            filled = filled | {name} if day.posts else filled - {name}
            commit.set_day(name, day if drafts else None)
            for file, digest in drafts.items():
                commit.add_draft(file, digest)
            for table in (*TABLES, "records", "index"):
                if (file := day_file(table, name)) in store.manifest.files and file not in drafts:
                    commit.remove(day_folder(table, name) if table in TABLES else file)
        if filled and not before:
            for table in TABLES:
                commit.remove(day_folder(table, EMPTY_DAY))
        elif before and not filled:
            write_empty_day(self.writer)
        if len(self.purges) > self._size_of_purges:
            commit.write(PURGED, as_parquet(self.purges.table))
        if removed := [digest for outcome in outcomes.values() for digest in outcome.removed]:
            labels = store.read_table(AUDITS)
            if (is_purged := is_among(labels["record_hash"], pa.array(removed))).any():
                commit.write(AUDITS, as_parquet(labels.filter(~is_purged)))
