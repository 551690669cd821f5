"""Gathers what a run's workers have read and staged, and merges it into the store."""

import json

from tdsc.files import fingerprint
from tdsc.identity.doubtful_purges import Doubts
from tdsc.identity.purge_list import Purges
from tdsc.readers.counts import ReadCounts
from tdsc.readers.sources import Source
from tdsc.readers.unfinished_lines import was_cut, whole_post
from tdsc.records import OpenLine, Post
from tdsc.scoring.plan import Plan, read_options_for
from tdsc.store.id_index import MapTasks
from tdsc.store.layout import SET_ASIDE
from tdsc.store.ledger import Ledger, LedgerEntry
from tdsc.store.ledger_inputs import as_first_read, file_at
from tdsc.store.merge import Outcome
from tdsc.store.staging import Staged, posts_table, records_of
from tdsc.store.update import Update
from tdsc.store.writer import Writer

MAY_BE_PURGED = (
    "its ids have lost digits, so it may hold posts that were purged; export it with ids as text"
)


class Ingestion:
    """`sources` are the plan's files that the store has not seen.

    After `merge`, `counts` counts every record that was not scored, each where it was found.
    """

    def __init__(self, writer: Writer, plan: Plan, map_tasks: MapTasks) -> None:
        self.store, self._commit, self._plan = writer.store, writer.commit, plan
        self.ledger, self._update = Ledger.read(writer.store), Update(writer, map_tasks)
        self.sources = [
            x for x in plan.sources if not self.ledger.has_read(x.file, x.options.encoding)
        ]
        self.counts, self.outcomes = ReadCounts(), dict[str, Outcome]()
        self.doubts = Doubts()
        self.earlier_chunks, self.chunks_reused = self._update.earlier_chunks, set[int]()
        self.posts_given_to_model = self.posts_reused = 0
        self._update.purge(plan.purges)
        self._purge_posts(plan.purged_posts)

    def add(self, counts: ReadCounts, staged: Staged) -> None:
        self.counts.add(counts)
        self._update.add(staged)
        self.posts_given_to_model += staged.scored
        self.posts_reused += staged.reused
        self.chunks_reused.update(staged.earlier_chunks)

    def merge(self) -> None:
        reports = self.counts.files.values()
        deleted = [pair for report in reports if not report.fault for pair in report.deleted]
        deleted = [] if self.store.settings.keep_deleted else deleted
        self._update.purge(Purges.of_ids(deleted))
        self._set_aside_what_may_be_purged()
        cut_lines = self._record_files() if self.sources else []
        self.outcomes = self._update.merge(list(self.counts.set_aside), cut_lines)
        for outcome in self.outcomes.values():
            self.counts.skipped += outcome.skipped
        scored = sum(outcome.added for outcome in self.outcomes.values())
        if self.counts.posts_read != scored + self.counts.skipped.total():
            raise RuntimeError(
                f"The counts do not add up: {self.counts.posts_read:,} posts were read, {scored:,} "
                f"scored and {self.counts.skipped.total():,} dropped. Nothing was stored."
            )

    def _set_aside_what_may_be_purged(self) -> None:
        """Set aside files whose rounded ids may hide a purged post that the store never had."""
        self._update.complete_purges(self.counts.set_aside)
        self.doubts = self._update.doubts
        for name in self.doubts.files:
            if report := self.counts.files.get(name):  # and not a store that is rescored
                report.fault = MAY_BE_PURGED

    def _take_as_cut(self, line: OpenLine, source: Source) -> OpenLine:
        """Return a line that was half written. If it was purged, purge the whole one too."""
        if self._update.purges.has_line(line) and (post := whole_post(line, source)):
            self._purge_posts([post])
        return line

    def _purge_posts(self, posts: list[Post]) -> None:
        records = records_of(self.store, posts_table(posts, [""] * len(posts)))
        self._update.purge(Purges.of_records(records))

    def _record_files(self) -> list[OpenLine]:
        """Gives the last lines that prove to have been half written.

        A file that is set aside stays out of the ledger, so that the next run tries it again.
        """
        earlier_reports = set((self.store.folder / SET_ASIDE).names())
        entries, fresh, cut = self.ledger.entries, {}, []
        for source in self.sources:
            name, report = str(source.file.path.resolve()), self.counts.files[source.name]
            self._write_report(source, f"{fingerprint(name)}.jsonl", earlier_reports)
            if report.fault:
                continue
            line = before.open_line if (before := entries.get(name)) else None
            has_grown = bool(
                before and before.size < source.size and before.first_post == report.first_post
            )
            if line and was_cut(line, source, has_grown):
                cut.append(self._take_as_cut(line, source))
                line = None
            fresh[name] = source
            entries[name] = LedgerEntry(
                size=source.file.size,
                stamp=source.file.stamp,
                columns=source.options.columns,
                date_order=source.options.date_order,
                encoding=source.options.encoding,
                dropped=report.dropped,
                has_undecoded=report.has_undecoded,
                first_post=report.first_post,
                open_line=report.open_line or line,
            )
        cut += self._cut_in_copies(fresh)
        self.ledger.save(self._commit)
        return cut

    def _cut_in_copies(self, fresh: dict[str, Source]) -> list[OpenLine]:
        """A file may be renamed when it is whole, or be copied while it is written."""
        copies: dict[str | None, list[str]] = {}
        for name, entry in self.ledger.entries.items():
            copies.setdefault(entry.first_post, []).append(name)
        return [
            self._take_as_cut(line, source)
            for name, entry in self.ledger.entries.items()
            if (line := entry.open_line) and entry.first_post
            for other in copies[entry.first_post]
            if other != name and (name in fresh or other in fresh)
            for source in ([fresh[other]] if other in fresh else self._as_first_read(other))
            if was_cut(line, source)
        ]

    def _as_first_read(self, name: str) -> list[Source]:
        entry = self.ledger.entries[name]
        options = as_first_read(entry, read_options_for(self._plan.setup))
        return [Source(file, options)] if (file := file_at(name)) else []

    def _write_report(self, source: Source, name: str, earlier_reports: set[str]) -> None:
        report = self.counts.files[source.name]
        entries: list[dict[str, object]] = []
        if report.fault:
            entries.append({"line": None, "reason": "file_set_aside", "cause": report.fault})
        for line, reason, cause, _, sheet in report.problems:
            in_sheet = {"sheet": sheet} if sheet else {}
            entries.append({**in_sheet, "line": line, "reason": reason, "cause": cause})
        lines = [json.dumps({"file": source.name, **entry}) + "\n" for entry in entries]
        if lines:
            self._commit.write(f"{SET_ASIDE}/{name}", "".join(lines).encode(), listed=False)
        elif name in earlier_reports:
            self._commit.remove(f"{SET_ASIDE}/{name}")
