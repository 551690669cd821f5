"""runs.jsonl: how each run ended, and what its input was like."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from tdsc.records import RULES_VERSION
from tdsc.store.commit import Commit
from tdsc.store.paths import RUNS
from tdsc.store.reader import Damaged, Store
from tdsc.store.settings import Settings

if TYPE_CHECKING:
    from tdsc.store.merging.decide_days import DayOutcome

Status = Literal["scored", "scored_with_warnings", "no_new_input", "failed"]


class Run(BaseModel):
    """One line of a store's run log: a run's status, and the figures that runs are compared by.

    `posts` is the number scored, `nights` about how many days' worth they are, and `last_day` the
    latest of those days. `dropped` is the share of posts that were lost, which leaves out
    duplicates, purges and files set aside. `without_target` is the share that name no target, and
    `confidence` the mean probability of the mentions' labels.

    `skipped` has all that was read and not scored, by reason. Older runs have neither that nor a
    `status`. A run that has an `error` ended with it, and has no figures. One that dropped all its
    new records has their number for each of its `files_to_retry`, by a hash of the file's name.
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
    files_to_retry: dict[str, int] = {}
    warnings: list[str] = []
    rules: int = 1
    model_name: str | None = None
    model_fingerprint: str | None = None

    @classmethod
    def of(cls, outcomes: Mapping[str, "DayOutcome"], dropped: int, settings: Settings) -> Self:
        """Return a run's figures, from what it added to each day and how many posts it lost."""
        posts = sum(outcome.added for outcome in outcomes.values())
        mentions = sum(outcome.added_mentions for outcome in outcomes.values())
        without_target = sum(outcome.added_without_target for outcome in outcomes.values())
        confidence = sum(outcome.added_confidence for outcome in outcomes.values())
        return cls(
            last_day=max(main_days(outcomes), default=None),
            posts=posts,
            dropped=dropped / max(posts + dropped, 1),
            without_target=without_target / posts if posts else None,
            confidence=confidence / mentions if mentions else None,
            rules=RULES_VERSION,
            model_name=settings.model_name,
            model_fingerprint=settings.model_fingerprint,
        )


def main_days(outcomes: Mapping[str, "DayOutcome"]) -> list[str]:
    """Return the days to which a run added posts, in order, without those of mere stragglers.

    Such a day got under a tenth of the mean.
    """
    added = {day: outcome.added for day, outcome in outcomes.items() if outcome.added}
    posts = sum(added.values())
    return sorted(day for day, count in added.items() if count >= posts / len(added) / 10)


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
