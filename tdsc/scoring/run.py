"""Carries out a scoring run, from its plan to the committed store."""

import time
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.readers.file_report import FileReport
from tdsc.readers.source_file import MISSING_OR_FORBIDDEN, Source
from tdsc.scoring.engine_interface import Engine
from tdsc.scoring.merge_into_store import Ingestion
from tdsc.scoring.preflight import Plan
from tdsc.scoring.run_status import judge_run
from tdsc.scoring.run_summary import Summary
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.store.history.ledger import Ledger, LedgerEntry
from tdsc.store.history.run_log import read_runs, write_runs
from tdsc.store.paths import MANIFEST
from tdsc.store.reader import Store
from tdsc.store.writer import open_or_create_store

TOP_TARGETS_IN_SUMMARY = 10


def score_posts(plan: Plan, engine: Engine) -> Summary:
    """Score the plan's new posts on the engine, commit them to the store, and sum up the run."""
    started = time.monotonic()
    settings, models, watchlist, languages, model_languages = plan.setup
    with open_or_create_store(plan.output, settings, models, watchlist, plan.key) as writer:
        store = writer.store
        ingestion = Ingestion(writer, plan, engine.map)

        # The merge changes the manifest and the ledger, so note first what they say now.
        earlier_runs = read_runs(store)
        earlier_rule_changes = set(store.manifest.days_of_new_rules())
        earlier_ledger = Ledger(dict(ingestion.ledger.entries))
        earlier_files = list(earlier_ledger.entries.values())
        with_other_flags = _files_first_read_with_other_flags(plan, ingestion.ledger)

        _stage_posts(ingestion, plan.stored_posts, engine)
        ingestion.merge()

        outcomes = ingestion.outcomes
        days = sorted(
            day for day, outcome in outcomes.items() if outcome.posts and outcome.has_input
        )
        _note_first_times_without_zone(ingestion, earlier_files)
        run = judge_run(ingestion, earlier_runs, earlier_files, days)
        if run.posts or run.status in ("failed", "scored_with_warnings"):
            write_runs(writer.commit, [*earlier_runs, run])
        if run.files_to_retry:
            earlier_ledger.save(writer.commit)  # so that the next run reads those files again
        writer.commit.finish()
        top_targets = _top_targets(store, days)

    posts_removed = sum(len(outcome.removed) for outcome in outcomes.values())
    new_rule_changes = set(store.manifest.days_of_new_rules()) - earlier_rule_changes
    return Summary(
        counts=ingestion.counts,
        files_read=len(ingestion.sources),
        files_seen=len(plan.sources) - len(ingestion.sources),
        files_with_other_flags=with_other_flags,
        posts_scored=run.posts,
        posts_removed=posts_removed,
        posts_given_to_model=ingestion.posts_given_to_model,
        posts_reused=ingestion.posts_reused,
        chunks_reused=len(ingestion.chunks_reused),
        mentions=sum(outcome.added_mentions for outcome in outcomes.values()),
        days=days,
        seconds=time.monotonic() - started,
        top_targets=top_targets,
        status=run.status,
        warnings=run.warnings,
        new_rules_on=min(new_rule_changes, default=None),
        languages=list(languages),
        model_languages=model_languages,
        languages_not_read=[code for code in settings.languages if code not in languages],
        doubts=ingestion.doubts,
        model_name=store.settings.model_name,
        model_fingerprint=store.settings.model_fingerprint,
        old_versions_remain=posts_removed > 0 and (plan.output / MANIFEST).keeps_old_versions(),
    )


def _stage_posts(ingestion: Ingestion, stored_posts: list[StoredPosts], engine: Engine) -> None:
    """Have the engine score the run's posts, and collect the scored chunks for the merge.

    The posts are those of the new files and, in a rescore, the old store's `stored_posts`.
    """
    sources: list[Source | StoredPosts] = [*_skip_to_first_readable(ingestion), *stored_posts]
    if sources:
        for counts, staged in engine.score(sources, ingestion.store, ingestion.earlier_chunks):
            ingestion.add(counts, staged)


def _skip_to_first_readable(ingestion: Ingestion) -> list[Source]:
    """Return the new files from the first readable one on, and report those before it as faulty.

    This keeps a cluster from starting nodes for an inbox in which no file can be read.
    """
    for index, source in enumerate(ingestion.sources):
        try:
            with source.file.path.open() as file:
                file.read(1)
        except MISSING_OR_FORBIDDEN as error:
            fault = f"it cannot be read ({error.strerror})"
            ingestion.counts.files[source.name] = FileReport(fault=fault)
        else:
            return ingestion.sources[index:]
    return []


def _note_first_times_without_zone(ingestion: Ingestion, earlier_files: list[LedgerEntry]) -> None:
    """Have the reports say that times were read as UTC, the first time in another zone's store."""
    zone = ingestion.store.settings.timezone
    if zone == "UTC" or any(entry.has_times_without_zone for entry in earlier_files):
        return
    for report in ingestion.counts.files.values():
        if report.has_times_without_zone:
            report.likely_zone = zone


def _top_targets(store: Store, days: list[str]) -> list[dict[str, Any]]:
    """Return the last day's `target_sentiment` of the watchlist and of the commonest others."""
    if not days:
        return []
    rows = store.read_day("target_sentiment", days[-1])
    listed = pa.array([target.name for target in store.watchlist.targets], pa.string())
    is_listed = pc.is_in(rows["target"], listed)
    others = rows.filter(pc.invert(is_listed))[:TOP_TARGETS_IN_SUMMARY]
    return rows.filter(is_listed).to_pylist() + others.to_pylist()


def _files_first_read_with_other_flags(plan: Plan, ledger: Ledger) -> list[str]:
    """Return the names of unchanged inputs that the store read with other column or date flags."""
    names = []
    for source in plan.sources:
        entry = ledger.entry_of(source.file)
        if not entry:
            continue
        options = source.options
        zones = {entry.input_timezone, options.input_timezone} - {None}
        if len(zones) > 1 or (entry.columns, entry.date_order) != (
            options.columns,
            options.date_order,
        ):
            names.append(source.name)
    return names
