"""A scoring run from plan to committed store, but for where the posts are scored."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tdsc.config.sections import PoolConfig
from tdsc.files import fingerprint
from tdsc.posts.sources import Source
from tdsc.posts.tally import Tally
from tdsc.scoring.plan import Plan
from tdsc.store.health import Run, read_runs, record_run
from tdsc.store.ledger import Entry, Ledger
from tdsc.store.merge import Outcome
from tdsc.store.update import Update
from tdsc.store.writer import Writer, open_or_create_store

FillDays = Callable[[list[Source], Update, PoolConfig], tuple[Tally, dict[str, Outcome]]]
"""Reads, scores and stages every post of some files, then merges the update."""

TOP_TARGETS = 10
SET_ASIDE = "set_aside"


@dataclass(frozen=True)
class Summary:
    """`top_targets` has the first rows of `target_sentiment` on the last of `days`.

    `files_seen` were not read again, though `read_otherwise` were first read with other flags.
    """

    tally: Tally
    files_read: int
    files_seen: int
    read_otherwise: list[str]
    shared_ids: list[str]
    posts_scored: int
    mentions: int
    days: list[str]
    seconds: float
    top_targets: list[dict[str, Any]]
    warnings: list[str]

    @property
    def posts_per_second(self) -> float:
        return self.tally.posts_read / self.seconds


def score_posts(plan: Plan, fill_days: FillDays) -> Summary:
    started = time.monotonic()
    with open_or_create_store(plan.output, *plan.recipe) as writer:
        ledger, update = Ledger(plan.output), Update(writer, plan.purge)
        earlier_runs, warnings = read_runs(plan.output), []
        entries = [(source, ledger.entry_of(source.file)) for source in plan.sources]
        unseen = [source for source, entry in entries if not entry]
        if unseen:
            tally, outcomes = fill_days(unseen, update, plan.pools)
            _record_files(writer, ledger, unseen, tally)
            if (dropped := tally.skipped.total()) or any(day.added for day in outcomes.values()):
                run = Run.of(outcomes, dropped)
                warnings = record_run(writer.commit, earlier_runs, run)
        else:
            tally, outcomes = Tally(), update.merge()
        writer.commit.finish()
        days = sorted(day for day, outcome in outcomes.items() if outcome.posts)
        top = writer.store.read_day("target_sentiment", days[-1])[:TOP_TARGETS] if days else None
        if days and days[-1] > writer.store.settings.today:
            warnings = [*warnings, f"it has posts dated {days[-1]}, which is in the future"]
    scored = sum(outcome.added for outcome in outcomes.values())
    tally.skipped["purged"] = sum(outcome.kept_out for outcome in outcomes.values())
    tally.skipped["duplicate"] = tally.posts_read - tally.skipped.total() - scored
    tally.skipped = +tally.skipped
    return Summary(
        tally=tally,
        files_read=len(unseen),
        files_seen=len(entries) - len(unseen),
        read_otherwise=[s.name for s, entry in entries if entry and entry != _entry(s)],
        shared_ids=sorted({name for outcome in outcomes.values() for name in outcome.shared_ids}),
        posts_scored=scored,
        mentions=sum(outcome.added_mentions for outcome in outcomes.values()),
        days=days,
        seconds=time.monotonic() - started,
        top_targets=top.to_pylist() if top else [],
        warnings=warnings,
    )


def _entry(source: Source) -> Entry:
    (_, size, stamp), reading = source
    return Entry(size=size, stamp=stamp, columns=reading.columns, date_order=reading.date_order)


def _record_files(writer: Writer, ledger: Ledger, sources: list[Source], tally: Tally) -> None:
    """A file that is set aside stays out of the ledger, so that the next run tries it again."""
    reports = set((writer.store.folder / SET_ASIDE).names())
    for source in sources:
        resolved = str(source.file.place.resolve())
        problems = [problem._asdict() for problem in tally.problems.get(source.name, [])]
        if cause := tally.set_aside.get(source.name):
            problems.insert(0, {"line": None, "reason": "file_set_aside", "cause": cause})
        else:
            ledger.entries[resolved] = _entry(source)
        report = f"{fingerprint(resolved)}.jsonl"
        if problems:
            lines = (json.dumps({"file": source.name, **problem}) + "\n" for problem in problems)
            writer.commit.write(f"{SET_ASIDE}/{report}", "".join(lines).encode())
        elif report in reports:
            writer.commit.remove(f"{SET_ASIDE}/{report}")
    ledger.save(writer.commit)
