"""runs.jsonl: how each run ended, and what its input was like."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import Commit
from tdsc.store.merging.decide_days import DayOutcome
from tdsc.store.paths import RUNS
from tdsc.store.reader import Damaged, Store
from tdsc.store.settings import Settings
from tdsc.store.writer import open_after_failure

Status = Literal["scored", "scored_with_warnings", "no_new_input", "failed"]


class Run(BaseModel):
    """One line of a store's run log: a run's status, and the figures that runs are compared by.

    `posts` is the number scored, `nights` about how many days' worth they are, and `last_day` the
    latest of those days. `dropped` is the share of posts that were lost, which leaves out
    duplicates, purges and files set aside. `without_target` is the share that name no target, and
    `confidence` the mean probability of the mentions' labels.

    `skipped` has all that was read and not scored, by reason. Older runs have neither that nor a
    `status`. A run that has an `error` ended with it, and has no figures.
    """

    ended: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    status: Status | None = None
    error: str | None = None
    last_day: str | None = None
    nights: int = 1
    posts: int = 0
    dropped: float = 0
    without_target: float | None = None
    confidence: float | None = None
    skipped: dict[str, int] | None = None
    files_set_aside: int = 0
    warnings: list[str] = []
    rules: int = 1
    model_name: str | None = None
    model_fingerprint: str | None = None

    @classmethod
    def of(cls, outcomes: Mapping[str, DayOutcome], dropped: int, settings: Settings) -> Self:
        """Return a run's figures, from what it added to each day and how many posts it lost."""
        added = {day: outcome.added for day, outcome in outcomes.items() if outcome.added}
        posts = sum(added.values())
        mentions = sum(outcome.added_mentions for outcome in outcomes.values())
        without_target = sum(outcome.added_without_target for outcome in outcomes.values())
        confidence = sum(outcome.added_confidence for outcome in outcomes.values())
        # A day with under a tenth of the mean has only stragglers, and is not counted.
        main_days = [day for day, count in added.items() if count >= posts / len(added) / 10]
        return cls(
            last_day=max(main_days, default=None),
            nights=max(len(main_days) - 1, 1),  # one night's posts may well be of two days
            posts=posts,
            dropped=dropped / max(posts + dropped, 1),
            without_target=without_target / posts if posts else None,
            confidence=confidence / mentions if mentions else None,
            rules=RULES_VERSION,
            model_name=settings.model_name,
            model_fingerprint=settings.model_fingerprint,
        )


def read_runs(store: Store) -> list[Run]:
    """Return the runs in the store's log, the earliest first."""
    lines = store.read(RUNS).splitlines() if RUNS in store.manifest.files else []
    try:
        return list(map(Run.model_validate_json, lines))
    except ValidationError:
        raise Damaged(store.folder / RUNS) from None


def write_runs(commit: Commit, runs: list[Run]) -> None:
    """Have the commit replace the store's log with these runs."""
    commit.write(RUNS, "".join(f"{run.model_dump_json()}\n" for run in runs).encode())


def record_failure(folder: StoragePath, error: str) -> None:
    """Add a run that ended with this error to a store's log, in a commit of its own."""
    with open_after_failure(folder) as (store, commit):
        failure = Run(status="failed", error=error, rules=RULES_VERSION)
        write_runs(commit, [*read_runs(store), failure])
