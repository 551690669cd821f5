"""Works out which days a run touches, has them merged, and adds the changes to its commit."""

import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial, reduce

import numpy as np
import pyarrow as pa

from tdsc.records import RULES_VERSION, OpenLine
from tdsc.store.days import POSTS_IN_A_TASK, POSTS_OF_A_LARGE_DAY, group_days
from tdsc.store.drafts import DRAFTED_TABLES, Drafting, draft_days
from tdsc.store.identity import neighbours
from tdsc.store.index import MapTasks, days_naming, distinct, linked_days
from tdsc.store.layout import AUDITS, EMPTY_DAY, PURGED, as_parquet, day_file, day_folder
from tdsc.store.manifest import Day, Digest
from tdsc.store.merge import Batch, Exclusions, Outcome, decide, purges_learned
from tdsc.store.purges import Purges, is_among
from tdsc.store.scored import earlier_chunks
from tdsc.store.staging import Staged
from tdsc.store.tables import TABLES
from tdsc.store.writer import Writer, write_empty_day

FEWEST_TASKS_OF_A_LARGE_RUN = 16

_NO_DAY = Day(0, [])


class Update:
    """What one run brings to a store: staged posts, and posts to purge."""

    def __init__(self, writer: Writer, map_tasks: MapTasks) -> None:
        self.writer, self._map = writer, map_tasks
        self.purges = Purges.read(writer.store)
        self.earlier_chunks = earlier_chunks(writer.store)
        self._size_of_purges, self._unsought = len(self.purges), Purges()
        self._days_with_purged: set[str] = set()
        self._chunks = list(self.earlier_chunks)
        self._chunks_of: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[str, list[np.ndarray]] = defaultdict(list)
        self._posts = Counter[str]()

    def add(self, staged: Staged) -> None:
        self._posts.update(staged.days)
        for day in staged.days:
            self._chunks_of[day] |= {len(self._chunks), *staged.earlier_chunks}
            self._ids[day].append(np.array(staged.ids[day], np.int64))
        self._chunks.append(self.writer.store.staged / staged.name)

    def purge(self, purges: Purges) -> None:
        if len(fresh := purges - self.purges):
            self.purges, self._unsought = self.purges | fresh, self._unsought | fresh

    def complete_purges(self, set_aside: Iterable[str]) -> None:
        """Follow purged posts to their other versions and their retweets, until none is left."""
        store = self.writer.store
        while len(self.purges):
            fresh, self._unsought = self._unsought, Purges()
            days = days_naming(store, fresh.names(), self._map)
            days |= fresh.days() & store.manifest.days.keys()
            learn = partial(purges_learned, store, Exclusions(list(set_aside), self.purges, []))
            found = list(self._map(learn, self._batches({*days, *self._posts}, {})))
            self.purge(reduce(operator.or_, (learned for learned, _ in found), Purges()))
            self._days_with_purged.update(day for _, own in found for day in own)
            if not len(self._unsought):
                return

    def merge(
        self, set_aside: Collection[str] = (), cut_lines: Iterable[OpenLine] = ()
    ) -> dict[str, Outcome]:
        """The outcome of each day that was looked at."""
        self.complete_purges(set_aside)
        exclusions = Exclusions(list(set_aside), self.purges, list(cut_lines))
        related = self._related_days()
        days = {*related, *self._days_with_purged, *(line.day for line in exclusions.cut_lines)}
        parts = self._map(
            partial(decide, self.writer.store, exclusions), self._batches(days, related)
        )
        outcomes = {day: outcome for part in parts for day, outcome in part.items()}
        sources = self._add_arrivals(outcomes)
        self._add_to_commit(outcomes, self._draft(outcomes, sources))
        return outcomes

    def _related_days(self) -> dict[str, set[str]]:
        """For each day that staged records may touch, the days that may have its posts' records."""
        store = self.writer.store
        hashes = {day: distinct(self._ids.pop(day)) for day in list(self._ids)}
        pairs = linked_days(store, hashes, self._map)
        pairs |= {(day, other) for day in self._posts for other in neighbours(day)}
        related: dict[str, set[str]] = defaultdict(set)
        for day, other in pairs:
            if other in self._posts or other in store.manifest.days:
                related[day].add(other)
                related[other].add(day)
        return related

    def _add_arrivals(self, outcomes: dict[str, Outcome]) -> dict[str, set[str]]:
        """Count moved posts on their new days. Gives, for each such day, their old days."""
        sources: dict[str, set[str]] = defaultdict(set)
        for source, departed in list(outcomes.items()):
            for day, count in departed.departures.items():
                stored = self._stored(day).posts
                outcome = outcomes.setdefault(day, Outcome(posts=stored, kept=stored))
                outcome.posts, outcome.has_changed = outcome.posts + count, True
                sources[day].add(source)
        return sources

    def _draft(
        self, outcomes: dict[str, Outcome], sources: Mapping[str, set[str]]
    ) -> dict[str, Digest]:
        tasks = []
        for batch in self._batches({day for day, x in outcomes.items() if x.has_changed}, sources):
            verdicts = (outcomes[day].verdicts for day in (*batch.days, *batch.related_days))
            task = Drafting(
                batch,
                DRAFTED_TABLES,
                set(filter(None, verdicts)),
                [day for day in batch.days if outcomes[day].posts],
            )
            tasks += [task._replace(tables=(x,)) for x in task.tables] if batch.is_large else [task]
        parts = self._map(partial(draft_days, self.writer.store), tasks)
        return {file: digest for part in parts for file, digest in part.items()}

    def _batches(self, days: set[str], related: Mapping[str, set[str]]) -> list[Batch]:
        """A large run has larger batches, as each may have to open every staged file."""

        def posts(day: str) -> int:
            return self._posts[day] + self._stored(day).posts

        share = min(sum(map(posts, days)) // FEWEST_TASKS_OF_A_LARGE_RUN, POSTS_OF_A_LARGE_DAY)
        batches, first = [], len(self.earlier_chunks)
        for group in group_days({day: posts(day) for day in days}, max(share, POSTS_IN_A_TASK)):
            others = sorted({x for day in group for x in related.get(day, ())}.difference(group))
            numbers = {number for day in (*group, *others) for number in self._chunks_of[day]}
            batches.append(
                Batch(
                    group,
                    others,
                    chunks={x: self._chunks[x] for x in numbers if x >= first},
                    earlier_chunks={x: self._chunks[x] for x in numbers if x < first},
                    is_large=sum(map(posts, [*group, *others])) > POSTS_OF_A_LARGE_DAY,
                )
            )
        return batches

    def _stored(self, day: str) -> Day:
        return self.writer.store.manifest.days.get(day, _NO_DAY)

    def _add_to_commit(self, outcomes: dict[str, Outcome], drafts: dict[str, Digest]) -> None:
        store, commit = self.writer
        for file, digest in sorted(drafts.items(), key=lambda draft: _day_first(draft[0])):
            commit.add_draft(file, digest)
        filled = before = set(store.days())
        for name, outcome in sorted(outcomes.items()):
            if not outcome.has_changed:
                continue
            filled = filled | {name} if outcome.posts else filled - {name}
            rules = {*self._stored(name).rules} if outcome.kept else set()
            rules |= {RULES_VERSION} if outcome.posts > outcome.kept else set()
            has_records = day_file("records", name) in drafts
            commit.set_day(name, Day(outcome.posts, sorted(rules)) if has_records else None)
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
        if removed := [digest for x in outcomes.values() for digest in (*x.removed, *x.forgotten)]:
            labels = store.read_table(AUDITS)
            if (is_purged := is_among(labels["record_hash"], pa.array(removed))).any():
                commit.write(AUDITS, as_parquet(labels.filter(~is_purged)))


def _day_first(file: str) -> tuple[str, str]:
    """So that a day's files are replaced close together."""
    return file.partition("/")[2].removeprefix("date=")[: len(EMPTY_DAY)], file
