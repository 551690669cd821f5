"""Decides how a run went: its status and its warnings, as runs.jsonl records them."""

from collections.abc import Mapping, Sequence

from tdsc.files import fingerprint
from tdsc.readers.file_report import FileReport
from tdsc.scoring.merge_into_store import Ingestion
from tdsc.store.history.ledger import LedgerEntry
from tdsc.store.history.nights import count_nights
from tdsc.store.history.run_log import Run
from tdsc.store.history.unusual_runs import what_is_unusual

_REASONS_THAT_LOSE_NO_POST = ("duplicate", "purged", "removed", "file_set_aside")


def judge_run(
    ingestion: Ingestion,
    earlier_runs: list[Run],
    earlier_files: Sequence[LedgerEntry],
    days: list[str],
) -> Run:
    """Decide a merged run's status and warnings, and return its entry for the log, runs.jsonl.

    `earlier_files` describe the input files that the store had read before this run. `days` are the
    days of the posts that were read, in order.
    """
    counts = ingestion.counts
    settings = ingestion.store.settings
    # Records that failed the night before fail a retry too, but do not count against new posts.
    has_posts = any(outcome.added for outcome in ingestion.outcomes.values())
    lost = _records_lost(
        ingestion, earlier_files, _files_retried(earlier_runs) if has_posts else {}
    )
    run = Run.of(ingestion.outcomes, lost, settings)
    run.nights = count_nights(ingestion.store, ingestion.outcomes)
    run.skipped = dict(+counts.skipped)  # The plus leaves out reasons with a count of zero.
    run.files_set_aside = len(counts.set_aside)
    is_repeat = _has_only_copies(ingestion, earlier_files)
    lost_all = lost > 0 and not run.posts and not is_repeat

    if lost_all:
        run.warnings.append(f"all of its new records were dropped: {lost:,}")
        run.files_to_retry = {fingerprint(name): x.dropped for name, x in counts.files.items()}
    if not counts.posts_read and any(report.no_posts for report in counts.files.values()):
        run.warnings.append("its new files have no post, as when a collector gets only errors")
    if run.posts or lost_all or counts.set_aside:
        run.warnings += what_is_unusual(run, earlier_runs)
    if days and days[-1] > settings.today:
        run.warnings.append(f"it has posts dated {days[-1]}, which is in the future")

    has_removed = any(outcome.removed for outcome in ingestion.outcomes.values())
    if lost_all or counts.set_aside:
        run.status = "failed"
    elif run.posts or has_removed or (counts.skipped["purged"] and not is_repeat):
        run.status = "scored_with_warnings" if run.warnings else "scored"
    elif run.warnings and not counts.posts_read:
        run.status = "scored_with_warnings"
    else:
        run.status = "no_new_input"
    return run


def _has_only_copies(ingestion: Ingestion, earlier_files: Sequence[LedgerEntry]) -> bool:
    """Return whether the run's new files bring nothing new: each is empty or seems to be a copy.

    A file counts as a copy if it has the size and the first post of one that was read before.
    """
    known = {(entry.size, entry.first_post) for entry in earlier_files if entry.first_post}
    reports = ingestion.counts.files
    return known.issuperset(
        (source.size, reports[source.name].first_post)
        for source in ingestion.sources
        if source.size
    )


def _files_retried(earlier_runs: list[Run]) -> dict[str, int]:
    """Return the `files_to_retry` of the runs since the last one that stored posts."""
    files: dict[str, int] = {}
    for run in earlier_runs:
        files = {} if run.posts else files | run.files_to_retry
    return files


def _records_lost(
    ingestion: Ingestion, earlier_files: Sequence[LedgerEntry], retried: Mapping[str, int]
) -> int:
    """Count the input records that should have given a post, but that this run had to drop.

    Duplicates, purged or removed posts, and files that are left out whole do not count. Nor do
    records that an earlier run had already dropped.
    """
    dropped = sum(
        count
        for reason, count in ingestion.counts.skipped.items()
        if reason not in _REASONS_THAT_LOSE_NO_POST
    )
    return dropped - _dropped_before(ingestion.counts.files, earlier_files, retried)


def _dropped_before(
    reports: Mapping[str, FileReport],
    earlier_files: Sequence[LedgerEntry],
    retried: Mapping[str, int],
) -> int:
    """Count the dropped records that an earlier run had already dropped.

    A file that has grown or was copied brings its broken records again. It is known by its first
    post, and is compared with the largest earlier file that starts with that post. A file that is
    `retried` after a failed night is known by a hash of its name.
    """
    by_size = sorted(earlier_files, key=lambda entry: entry.size)
    dropped = {entry.first_post: entry.dropped for entry in by_size if entry.first_post}
    total = 0
    for name, report in reports.items():
        if not report.fault:
            known = max(dropped.get(report.first_post or "", 0), retried.get(fingerprint(name), 0))
            total += min(report.dropped, known)
    return total
