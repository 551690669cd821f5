"""Works out which days a run touches, has them merged, and adds the changes to its commit."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.by_id import neighbours
from tdsc.identity.doubtful_purges import Doubts
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS
from tdsc.records import RULES_VERSION, OpenLine
from tdsc.store.already_scored import earlier_chunks
from tdsc.store.days import POSTS_IN_A_TASK, POSTS_OF_A_LARGE_DAY, group_days
from tdsc.store.drafts import DRAFTED_TABLES, Drafting, draft_days
from tdsc.store.id_index import (
    HAS_ROUNDED_IDS,
    HAS_UNLINKED_RETWEETS,
    MapTasks,
    days_by_mark,
    distinct,
    linked_days,
)
from tdsc.store.layout import AUDITS, EMPTY_DAY, PURGED, as_parquet, day_file, day_folder
from tdsc.store.manifest import Day, Digest
from tdsc.store.merge import DayGroup, Exclusions, Outcome, decide, doubts_in, purges_learned
from tdsc.store.staging import Staged
from tdsc.store.tables import AUDIT_LABELS, TABLES
from tdsc.store.writer import Writer, write_empty_day

FEWEST_TASKS_OF_A_LARGE_RUN = 16

_NO_DAY = Day(0, [])


class Update:
    """What one run brings to a store: staged posts, and posts to purge."""

    def __init__(self, writer: Writer, map_tasks: MapTasks) -> None:
        self.writer, self._map = writer, map_tasks
        self.purges = writer.store.read_purges()
        self.earlier_chunks = earlier_chunks(writer.store)
        self._size_of_purges, self._unsought = len(self.purges), Purges()
        self.doubts = Doubts()
        self._is_complete = False
        self._named_ids: set[str] = set()
        self._days_with_purged: set[str] = set()
        self._chunks = list(self.earlier_chunks)
        self._chunks_of: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[str, list[np.ndarray]] = defaultdict(list)
        self._posts = Counter[str]()

    def add(self, staged: Staged) -> None:
        self._is_complete = False
        self._posts.update(staged.days)
        for day in staged.days:
            self._chunks_of[day] |= {len(self._chunks), *staged.earlier_chunks}
            self._ids[day].append(np.array(staged.ids[day], np.int64))
        self._chunks.append(self.writer.store.staged / staged.name)

    def purge(self, purges: Purges) -> None:
        self._named_ids.update(purges.bans["post_id"].to_pylist())
        self._note(purges)

    def complete_purges(self, set_aside: Iterable[str]) -> None:
        """Follow purged posts to their other versions and their retweets, and fill in `doubts`."""
        if self._is_complete or not len(self.purges):
            return
        store, files = self.writer.store, list(set_aside)
        purged, marked = [DATED_RECORDS.empty_table()], defaultdict[str, set[str]](set)
        while not self._is_complete:
            fresh, self._unsought, self._is_complete = self._unsought, Purges(), True
            marks = [HAS_ROUNDED_IDS, HAS_UNLINKED_RETWEETS] if fresh or self._named_ids else []
            days, marked_days = days_by_mark(store, fresh.names(), marks, self._map)
            days |= fresh.days() & store.manifest.days.keys()
            batches = self._batches({*days, *self._posts}, {})
            learn = partial(purges_learned, store, Exclusions(files, self.purges, []))
            for batch, learned in zip(batches, list(self._map(learn, batches)), strict=True):
                self._note(learned.purges)
                purged.append(learned.purged)
                for mark in learned.marks:
                    marked[mark].update(batch.days)
            for mark, own in marked_days.items():
                marked[mark] |= own
        records = pa.concat_tables(purged)
        self._days_with_purged.update(records["day"].unique().to_pylist())
        self.doubts = self._find_doubts(files, records, marked)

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

    def _note(self, purges: Purges) -> None:
        if len(fresh := purges - self.purges):
            self.purges, self._unsought = self.purges | fresh, self._unsought | fresh
            self._is_complete = False

    def _find_doubts(
        self, set_aside: list[str], purged: pa.Table, marked: Mapping[str, set[str]]
    ) -> Doubts:
        """Search only the `marked` days that this run's purges or new files can concern."""
        originals = purged.filter(~pc.field("is_retweet"))
        days = marked[HAS_ROUNDED_IDS]
        if days and self._named_ids.isdisjoint(self.purges.unmet_ids):
            days = days & self._posts.keys()
        if len(originals):
            first = min(neighbours(pc.min(originals["day"]).as_py()))
            days = days | {day for day in marked[HAS_UNLINKED_RETWEETS] if day >= first}
        if not days:
            return Doubts()
        exclusions = Exclusions(set_aside, self.purges, [])
        search = partial(doubts_in, self.writer.store, exclusions, self._named_ids, originals)
        return Doubts.joined(list(self._map(search, self._batches(days, {}))))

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

    def _batches(self, days: set[str], related: Mapping[str, set[str]]) -> list[DayGroup]:
        """A large run has larger batches, as each may have to open every staged file."""

        def posts(day: str) -> int:
            return self._posts[day] + self._stored(day).posts

        share = min(sum(map(posts, days)) // FEWEST_TASKS_OF_A_LARGE_RUN, POSTS_OF_A_LARGE_DAY)
        batches, first = [], len(self.earlier_chunks)
        for group in group_days({day: posts(day) for day in days}, max(share, POSTS_IN_A_TASK)):
            others = sorted({x for day in group for x in related.get(day, ())}.difference(group))
            numbers = {number for day in (*group, *others) for number in self._chunks_of[day]}
            batches.append(
                DayGroup(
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
        self._update_audits(outcomes.values())

    def _update_audits(self, outcomes: Collection[Outcome]) -> None:
        """Drop the labels of purged posts. A label follows its post to a better record of it."""
        store, commit = self.writer
        removed = {digest for day in outcomes for digest in (*day.removed, *day.forgotten)}
        successors = {old: new for day in outcomes for old, new in day.successors.items()}
        if not (removed or successors):
            return
        before, after = store.read_table(AUDITS).to_pylist(), []
        for label in before:
            own = label["record_hash"], label["created_at"]
            digest, created_at = successors.get(own, own)
            if digest not in removed:
                after.append(label | {"record_hash": digest, "created_at": created_at})
        if after != before:
            commit.write(AUDITS, as_parquet(pa.Table.from_pylist(after, AUDIT_LABELS)))


def _day_first(file: str) -> tuple[str, str]:
    """So that a day's files are replaced close together."""
    return file.partition("/")[2].removeprefix("date=")[: len(EMPTY_DAY)], file
