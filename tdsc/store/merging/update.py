"""Leads a run's merge: finds the days it touches, has them merged, and adds that to its commit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.doubtful_purges import Doubts
from tdsc.identity.nearby_days import neighbouring_days
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS
from tdsc.records import RULES_VERSION, OpenLine
from tdsc.store.day_tasks import POSTS_IN_A_TASK, POSTS_OF_A_LARGE_DAY, MapTasks, group_days
from tdsc.store.manifest import Day, Digest
from tdsc.store.merging.already_scored import earlier_chunks
from tdsc.store.merging.day_group import DayGroup, Exclusions, map_groups
from tdsc.store.merging.decide_days import DayOutcome, decide_days
from tdsc.store.merging.id_index import (
    HAS_ROUNDED_IDS,
    HAS_UNLINKED_RETWEETS,
    days_naming_and_marked,
    distinct_hashes,
    linked_days,
)
from tdsc.store.merging.purge_search import search_for_doubts, search_for_purged
from tdsc.store.merging.staging import StagedChunk
from tdsc.store.merging.write_days import write_days
from tdsc.store.paths import AUDITS, EMPTY_DAY, PURGED, day_file, day_folder
from tdsc.store.reader import Store
from tdsc.store.tables import AUDIT_LABELS, TABLES, as_parquet
from tdsc.store.writer import Writer, write_empty_day

MOST_POSTS_OF_A_SMALL_RUN = 16 * POSTS_IN_A_TASK
"""A larger run is not split by days, as each task might have to open every file that it scored."""

PARTS_OF_A_GROUP = 64
"""Days are merged together up to this many parts. Only a single day may have more."""

_Result = TypeVar("_Result")


class Update:
    """The merge of one run into a store: its newly scored posts, and the posts to purge.

    Give it those with `add` and `purge`, then call `merge` once, and finish the writer's commit.
    `purges` is the store's purge list with all that the run has added to it.
    """

    def __init__(self, writer: Writer, map_tasks: MapTasks) -> None:
        self.writer = writer
        self._map = map_tasks
        self.purges = writer.store.read_purges()
        self.earlier_chunks = earlier_chunks(writer.store)
        self.doubts = Doubts()

        self._stored_purge_rows = len(self.purges)
        self._purges_to_seek = Purges()
        self._are_purges_complete = False
        self._named_ids: set[str] = set()
        self._days_with_purged: set[str] = set()

        # A chunk's number is its place in this list, in which those of earlier runs come first.
        self._chunks = list(self.earlier_chunks)
        self._chunks_by_day: dict[str, set[int]] = defaultdict(set)
        self._id_hashes_by_day: dict[str, list[np.ndarray]] = defaultdict(list)
        self._staged_by_day = Counter[str]()

    def add(self, staged: StagedChunk) -> None:
        """Include in the merge a chunk of posts that a worker has scored and saved."""
        self._are_purges_complete = False
        self._staged_by_day.update(staged.days)
        number = len(self._chunks)
        for day in staged.days:
            self._chunks_by_day[day] |= {number, *staged.earlier_chunks}
            self._id_hashes_by_day[day].append(np.array(staged.ids[day], np.int64))
        self._chunks.append(self.writer.store.staged / staged.name)

    def purge(self, purges: Purges) -> None:
        """Have the merge remove these posts, and keep them out of the store from now on."""
        self._named_ids.update(purges.bans["post_id"].to_pylist())
        self._extend_purges(purges)

    def complete_purges(self, set_aside: Iterable[str]) -> None:
        """Extend the purge list to the other versions and the retweets of the purged posts.

        What one round of searching finds may lead to more, so rounds go on until one adds nothing.
        Posts that might match, but not for sure, are noted in `doubts`. The records of the input
        files that the run has `set_aside` are ignored.
        """
        if self._are_purges_complete or not len(self.purges):
            return
        files = list(set_aside)
        purged_parts = [DATED_RECORDS.empty_table()]
        days_by_mark = defaultdict[str, set[str]](set)
        while not self._are_purges_complete:
            purged_parts += self._search_one_round(files, days_by_mark)
        purged = pa.concat_tables(purged_parts)
        self._days_with_purged.update(purged["day"].unique().to_pylist())
        self.doubts = self._find_doubts(files, purged, days_by_mark)

    def merge(
        self, set_aside: Collection[str] = (), cut_lines: Iterable[OpenLine] = ()
    ) -> dict[str, DayOutcome]:
        """Merge the newly scored posts and the purges into the store's days, as part of the commit.

        Return the outcome of each day that was looked at. The records of the input files that the
        run has `set_aside` are left out, and those that were made from the half-written `cut_lines`
        are removed.
        """
        self.complete_purges(set_aside)
        exclusions = Exclusions(list(set_aside), self.purges, list(cut_lines))
        related = self._related_days()
        days = {*related, *self._days_with_purged, *(line.day for line in exclusions.cut_lines)}
        decided = self._map_groups(
            partial(decide_days, exclusions), self._day_groups(days, related)
        )
        outcomes = {day: outcome for of_group in decided for day, outcome in of_group.items()}
        moved_from = self._add_arrivals(outcomes)
        drafts = self._draft_changed_days(outcomes, moved_from)
        self._add_to_commit(outcomes, drafts)
        return outcomes

    def _extend_purges(self, purges: Purges) -> None:
        """Add to the purge list the rows that it lacks, and queue a search for their posts."""
        new = purges - self.purges
        if len(new):
            self.purges |= new
            self._purges_to_seek |= new
            self._are_purges_complete = False

    def _search_one_round(
        self, set_aside: list[str], days_by_mark: defaultdict[str, set[str]]
    ) -> list[pa.Table]:
        """Search for purged records on the days with new records and those new purges may concern.

        Return the records found. The further ids and posts that they lead to go into the purge
        list. Days that have rounded ids, or retweets with no original's id, go into `days_by_mark`
        under the flag for that.
        """
        store = self.writer.store
        sought = self._purges_to_seek
        self._purges_to_seek = Purges()
        self._are_purges_complete = True  # until `_extend_purges` finds something new
        marks = [HAS_ROUNDED_IDS, HAS_UNLINKED_RETWEETS] if sought or self._named_ids else []
        days, marked_days = days_naming_and_marked(store, sought.index_entries(), marks, self._map)
        days |= sought.possible_days() & store.manifest.days.keys()
        groups = self._day_groups({*days, *self._staged_by_day}, {})
        search = partial(search_for_purged, Exclusions(set_aside, self.purges, []))
        findings = self._map_groups(search, groups)
        for found in findings:
            self._extend_purges(found.new_purges)
            for mark in found.marks:
                days_by_mark[mark].update(found.days)
        for mark, stored_days in marked_days.items():
            days_by_mark[mark] |= stored_days
        return [found.purged_records for found in findings]

    def _find_doubts(
        self, set_aside: list[str], purged: pa.Table, days_by_mark: Mapping[str, set[str]]
    ) -> Doubts:
        """Find the posts and new input files that might match a purge, but not for sure.

        `purged` has the records that do match. `days_by_mark` has the days with rounded ids, and
        those with retweets that lack their original's id. Of these days, only the ones that this
        run's purges or new files can concern are searched.
        """
        originals = purged.filter(~pc.field("is_retweet"))
        days = days_by_mark[HAS_ROUNDED_IDS]
        if days and self._named_ids.isdisjoint(self.purges.unmet_ids):
            days = days & self._staged_by_day.keys()
        if len(originals):
            first_day = min(neighbouring_days(pc.min(originals["day"]).as_py()))
            days = days | {day for day in days_by_mark[HAS_UNLINKED_RETWEETS] if day >= first_day}
        if not days:
            return Doubts()
        exclusions = Exclusions(set_aside, self.purges, [])
        search = partial(search_for_doubts, exclusions, self._named_ids, originals)
        return Doubts.joined(self._map_groups(search, self._day_groups(days, {})))

    def _related_days(self) -> dict[str, set[str]]:
        """Return each day that new records may touch, with the days that may share its posts.

        Two days may share a post if they share a trusted id or are neighbours. The hashes of the
        new records' ids are used up, to free their memory.
        """
        store = self.writer.store
        hashes = {
            day: distinct_hashes(self._id_hashes_by_day.pop(day))
            for day in list(self._id_hashes_by_day)
        }
        pairs = linked_days(store, hashes, self._map)
        pairs |= {(day, other) for day in self._staged_by_day for other in neighbouring_days(day)}
        related: dict[str, set[str]] = defaultdict(set)
        for day, other in pairs:
            if other in self._staged_by_day or other in store.manifest.days:
                related[day].add(other)
                related[other].add(day)
        return related

    def _add_arrivals(self, outcomes: dict[str, DayOutcome]) -> dict[str, set[str]]:
        """Add the posts that a more reliable time moves to another day to that day's outcome.

        Return each day that gains such posts, with the days that they came from.
        """
        moved_from: dict[str, set[str]] = defaultdict(set)
        for old_day, of_old_day in list(outcomes.items()):
            for new_day, count in of_old_day.departures.items():
                stored = self.writer.store.manifest.day(new_day).posts
                outcome = outcomes.setdefault(new_day, DayOutcome(posts=stored, kept=stored))
                outcome.posts += count
                outcome.has_changed = True
                moved_from[new_day].add(old_day)
        return moved_from

    def _draft_changed_days(
        self, outcomes: dict[str, DayOutcome], moved_from: Mapping[str, set[str]]
    ) -> dict[str, Digest]:
        """Have each changed day's new files written, and return their sizes and hashes by name.

        `moved_from` has, for a day that gains posts from other days, those other days. The new
        posts' mentions are counted in the `outcomes`.
        """
        changed = {day for day, outcome in outcomes.items() if outcome.has_changed}
        groups = []
        for group in self._day_groups(changed, moved_from):
            verdicts = {saved: None for day in group.all_days for saved in outcomes[day].verdicts}
            groups.append(group._replace(verdicts=tuple(verdicts)))
        drafts: dict[str, Digest] = {}
        for written in self._map_groups(write_days, groups):
            drafts |= written.drafts
            for day, without_target, mentions, confidence in written.new_mentions:
                outcomes[day].added_without_target += without_target
                outcomes[day].added_mentions += mentions
                outcomes[day].added_confidence += confidence
        return drafts

    def _map_groups(
        self, work: Callable[[Store, DayGroup, MapTasks], _Result], groups: list[DayGroup]
    ) -> list[_Result]:
        """Have some work done on each group of days, and return the results in any order."""
        return list(map_groups(work, self.writer.store, groups, self._map))

    def _day_groups(self, days: set[str], related: Mapping[str, set[str]]) -> list[DayGroup]:
        """Split days into groups of one task each, and gather the rest into groups of many parts.

        `related` has, for each day, the other days that its group must also read.
        """
        sizes = {day: self._size_of_day(day) for day in days}
        small = []
        if sum(sizes.values()) <= MOST_POSTS_OF_A_SMALL_RUN:
            groups = [self._day_group(members, related) for members in group_days(sizes)]
            small = [group for group in groups if group.parts(self.writer.store).count == 1]
        rest = {day: sizes[day] for day in days.difference(*(group.days for group in small))}
        large = group_days(rest, PARTS_OF_A_GROUP * POSTS_OF_A_LARGE_DAY, most_days=len(rest))
        return [*small, *(self._day_group(members, related) for members in large)]

    def _day_group(self, days: list[str], related: Mapping[str, set[str]]) -> DayGroup:
        """Describe one group: its days, the others it must read, and the scored chunks of both."""
        related_days = sorted({other for day in days for other in related.get(day, ())} - set(days))
        all_days = [*days, *related_days]
        numbers = {number for day in all_days for number in self._chunks_by_day[day]}
        first_new = len(self.earlier_chunks)
        chunks = {number: self._chunks[number] for number in numbers if number >= first_new}
        earlier = {number: self._chunks[number] for number in numbers if number < first_new}
        staged = sum(self._staged_by_day[day] for day in all_days)
        return DayGroup(days, related_days, chunks, earlier, staged, POSTS_OF_A_LARGE_DAY)

    def _size_of_day(self, day: str) -> int:
        """Return the number of a day's stored posts and this run's records for it together."""
        return self._staged_by_day[day] + self.writer.store.manifest.day(day).posts

    def _add_to_commit(self, outcomes: dict[str, DayOutcome], drafts: dict[str, Digest]) -> None:
        """Add all of the merge's changes to the commit: the days, the purges and audit labels."""
        commit = self.writer.commit
        for file in sorted(drafts, key=_day_then_name):
            commit.add_draft(file, drafts[file])
        changed = {day: outcomes[day] for day in sorted(outcomes) if outcomes[day].has_changed}
        for day, outcome in changed.items():
            self._update_day(day, outcome, drafts)
        self._update_empty_day(changed)
        if len(self.purges) > self._stored_purge_rows:
            commit.write(PURGED, as_parquet(self.purges.table))
        self._update_audits(outcomes.values())

    def _update_day(self, day: str, outcome: DayOutcome, drafts: Collection[str]) -> None:
        """Set a changed day's entry in the manifest, and remove its files that were not rewritten.

        `drafts` has the names of the files that the merge has written.
        """
        store, commit = self.writer
        rules = set(store.manifest.day(day).rules) if outcome.kept else set()
        if outcome.posts > outcome.kept:
            rules.add(RULES_VERSION)
        has_records = day_file("records", day) in drafts
        commit.set_day(day, Day(outcome.posts, sorted(rules)) if has_records else None)
        for table in (*TABLES, "records", "index"):
            file = day_file(table, day)
            if file in store.manifest.files and file not in drafts:
                commit.remove(day_folder(table, day) if table in TABLES else file)

    def _update_empty_day(self, changed: Mapping[str, DayOutcome]) -> None:
        """Remove the placeholder day when a store gets its first posts, or add it if none stay.

        That day, `EMPTY_DAY`, has no rows, and lets readers find the columns of an empty store.
        """
        store, commit = self.writer
        days_before = set(store.days())
        days_after = days_before - changed.keys()
        days_after |= {day for day, outcome in changed.items() if outcome.posts}
        if days_after and not days_before:
            for table in TABLES:
                commit.remove(day_folder(table, EMPTY_DAY))
        elif days_before and not days_after:
            write_empty_day(self.writer)

    def _update_audits(self, outcomes: Collection[DayOutcome]) -> None:
        """Drop the audit labels of purged posts, and relink those whose record was replaced."""
        store, commit = self.writer
        purged = {digest for day in outcomes for digest in (*day.removed, *day.forgotten)}
        successors = {old: new for day in outcomes for old, new in day.successors.items()}
        if not (purged or successors):
            return
        before = store.read_table(AUDITS).to_pylist()
        after = []
        for label in before:
            post = label["record_hash"], label["created_at"]
            record_hash, created_at = successors.get(post, post)
            if record_hash not in purged:
                after.append(label | {"record_hash": record_hash, "created_at": created_at})
        if after != before:
            commit.write(AUDITS, as_parquet(pa.Table.from_pylist(after, AUDIT_LABELS)))


def _day_then_name(file: str) -> tuple[str, str]:
    """Return a key that sorts files by day, so that a day's files are replaced close together."""
    _, _, within_table = file.partition("/")
    day = within_table.removeprefix("date=")[: len("YYYY-MM-DD")]
    return day, file
