"""A scoring run from plan to committed store."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from tdsc.identity.doubtful_purges import Doubts
from tdsc.readers.counts import FileReport, ReadCounts
from tdsc.readers.sources import GONE_OR_CLOSED, Source
from tdsc.scoring.ingestion import Ingestion
from tdsc.scoring.plan import Plan
from tdsc.scoring.run_status import judge_run
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger
from tdsc.store.manifest import MANIFEST
from tdsc.store.run_log import Status, read_runs, write_runs
from tdsc.store.staging import Staged
from tdsc.store.writer import open_or_create_store


class Engine(Protocol):
    """Where the work is done. `tdsc.engines` has the two that there are."""

    def score(
        self,
        sources: Sequence[Source | StoredPosts],
        store: Store,
        earlier_chunks: Sequence[StoragePath],
    ) -> Iterator[tuple[ReadCounts, Staged]]:
        """Read, filter, find, score and stage every post, and tell of each chunk, in any order."""

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        """Call a function on each item. The results keep the items' order."""


TOP_TARGETS = 10


@dataclass(frozen=True)
class Summary:
    """`top_targets` has the first rows of `target_sentiment` on the last of `days`.

    `files_seen` were not read again, though `read_otherwise` were first read with other flags.
    `posts_removed` were in the store until a notice deleted them. `new_rules_on` is the first day
    that this run has set apart from the day before by reading it under other rules.
    `posts_reused` took their scores from `chunks_reused`, which a run that was cut off had left.
    """

    counts: ReadCounts
    files_read: int
    files_seen: int
    read_otherwise: list[str]
    posts_scored: int
    posts_removed: int
    posts_given_to_model: int
    posts_reused: int
    chunks_reused: int
    mentions: int
    days: list[str]
    seconds: float
    top_targets: list[dict[str, Any]]
    status: Status | None
    warnings: list[str]
    new_rules_on: str | None
    languages_not_read: list[str]
    doubts: Doubts
    old_versions_remain: bool
    model_name: str | None
    model_fingerprint: str

    @property
    def posts_per_second(self) -> float:
        return self.counts.posts_read / self.seconds

    def followed_by(self, other: Self) -> Self:
        counts = self.counts.model_copy(deep=True)
        counts.add(other.counts)
        is_later = other.days[-1:] >= self.days[-1:]
        return replace(
            self,
            counts=counts,
            posts_scored=self.posts_scored + other.posts_scored,
            posts_given_to_model=self.posts_given_to_model + other.posts_given_to_model,
            posts_reused=self.posts_reused + other.posts_reused,
            chunks_reused=self.chunks_reused + other.chunks_reused,
            mentions=self.mentions + other.mentions,
            days=sorted({*self.days, *other.days}),
            seconds=self.seconds + other.seconds,
            top_targets=(other if is_later else self).top_targets,
        )


def score_posts(plan: Plan, engine: Engine) -> Summary:
    started, (settings, models, watchlist, languages) = time.monotonic(), plan.setup
    with open_or_create_store(plan.output, settings, models, watchlist, plan.key) as writer:
        store, ingestion = writer.store, Ingestion(writer, plan, engine.map)
        earlier_runs, marked = read_runs(store), store.manifest.days_of_new_rules()
        read_otherwise = _read_otherwise(plan, ingestion.ledger)
        known = list(ingestion.ledger.entries.values())
        sources: list[Source | StoredPosts] = [*_from_first_readable(ingestion), *plan.stored_posts]
        for chunk in engine.score(sources, store, ingestion.earlier_chunks) if sources else ():
            ingestion.add(*chunk)
        ingestion.merge()
        counts, outcomes = ingestion.counts, ingestion.outcomes
        removed = sum(len(outcome.removed) for outcome in outcomes.values())
        days = sorted(name for name, x in outcomes.items() if x.posts and x.has_input)
        run = judge_run(ingestion, earlier_runs, known, days)
        if run.posts or run.status in ("failed", "scored_with_warnings"):
            write_runs(writer.commit, [*earlier_runs, run])
        writer.commit.finish()
        top_targets = _top_targets(store, days)
    return Summary(
        counts=counts,
        files_read=len(ingestion.sources),
        files_seen=len(plan.sources) - len(ingestion.sources),
        read_otherwise=read_otherwise,
        posts_scored=run.posts,
        posts_removed=removed,
        posts_given_to_model=ingestion.posts_given_to_model,
        posts_reused=ingestion.posts_reused,
        chunks_reused=len(ingestion.chunks_reused),
        mentions=sum(outcome.added_mentions for outcome in outcomes.values()),
        days=days,
        seconds=time.monotonic() - started,
        top_targets=top_targets,
        status=run.status,
        warnings=run.warnings,
        new_rules_on=min({*store.manifest.days_of_new_rules()} - {*marked}, default=None),
        languages_not_read=[code for code in settings.languages if code not in languages],
        doubts=ingestion.doubts,
        model_name=store.settings.model_name,
        model_fingerprint=store.settings.model_fingerprint,
        old_versions_remain=bool(removed) and (plan.output / MANIFEST).keeps_old_versions(),
    )


def _from_first_readable(ingestion: Ingestion) -> list[Source]:
    """Sets aside the files before it, so that a closed inbox asks a cluster for no nodes."""
    for index, source in enumerate(ingestion.sources):
        try:
            with source.file.path.open() as file:
                file.read(1)
        except GONE_OR_CLOSED as error:
            fault = f"it cannot be read ({error.strerror})"
            ingestion.counts.files[source.name] = FileReport(fault=fault)
        else:
            return ingestion.sources[index:]
    return []


def _top_targets(store: Store, days: list[str]) -> list[dict[str, Any]]:
    return store.read_day("target_sentiment", days[-1])[:TOP_TARGETS].to_pylist() if days else []


def _read_otherwise(plan: Plan, ledger: Ledger) -> list[str]:
    return [
        source.name
        for source in plan.sources
        if (entry := ledger.entry_of(source.file))
        and (entry.columns, entry.date_order) != (source.options.columns, source.options.date_order)
    ]
