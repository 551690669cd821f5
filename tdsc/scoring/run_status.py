"""How a run went: its line for runs.jsonl, with its warnings and its status."""

from collections.abc import Iterable, Sequence

from tdsc.readers.counts import FileReport
from tdsc.scoring.ingestion import Ingestion
from tdsc.store.ledger import LedgerEntry
from tdsc.store.run_log import Run, what_is_unusual

_NO_LOSS = ("duplicate", "purged", "removed", "file_set_aside")


def judge_run(
    ingestion: Ingestion, earlier: list[Run], known: Sequence[LedgerEntry], days: list[str]
) -> Run:
    """After the merge. `known` is the ledger from before it. `days` are those of the posts read."""
    counts, outcomes, settings = ingestion.counts, ingestion.outcomes, ingestion.store.settings
    lost = sum(count for reason, count in counts.skipped.items() if reason not in _NO_LOSS)
    lost -= _dropped_before(counts.files.values(), known)
    run = Run.of(outcomes, lost, settings)
    run.skipped, run.files_set_aside = dict(+counts.skipped), len(counts.set_aside)
    contents = {(entry.size, entry.first_post) for entry in known if entry.first_post}
    is_repeat = contents.issuperset(
        (x.size, counts.files[x.name].first_post) for x in ingestion.sources if x.size
    )
    lost_all = lost > 0 and not run.posts and not is_repeat
    if lost_all:
        run.warnings.append(f"all of its new records were dropped: {lost:,}")
    if not counts.posts_read and any(report.no_posts for report in counts.files.values()):
        run.warnings.append("its new files have no post, as when a collector gets only errors")
    if run.posts or lost_all or counts.set_aside:
        run.warnings += what_is_unusual(run, earlier)
    if days and days[-1] > settings.today:
        run.warnings.append(f"it has posts dated {days[-1]}, which is in the future")

    has_removed = any(outcome.removed for outcome in outcomes.values())
    if lost_all or counts.set_aside:
        run.status = "failed"
    elif run.posts or has_removed or (counts.skipped["purged"] and not is_repeat):
        run.status = "scored_with_warnings" if run.warnings else "scored"
    elif run.warnings and not counts.posts_read:
        run.status = "scored_with_warnings"
    else:
        run.status = "no_new_input"
    return run


def _dropped_before(reports: Iterable[FileReport], known: Sequence[LedgerEntry]) -> int:
    """A file that has grown or was copied brings again the records that it lost before."""
    by_size = sorted(known, key=lambda entry: entry.size)
    dropped = {entry.first_post: entry.dropped for entry in by_size if entry.first_post}
    usable = (report for report in reports if report.first_post and not report.fault)
    return sum(min(report.dropped, dropped.get(str(report.first_post), 0)) for report in usable)
