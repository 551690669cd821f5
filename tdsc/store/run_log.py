"""runs.jsonl: how each run ended, what its input was like, and whether that is unusual."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import Commit
from tdsc.store.layout import Damaged, Store
from tdsc.store.merge import Outcome
from tdsc.store.settings import Settings
from tdsc.store.writer import open_for_a_note

RUNS = "runs.jsonl"
RUNS_COMPARED, LEAST_NIGHTS_COMPARED, ODD_RUNS_THAT_MAKE_A_HABIT = 28, 3, 7
VOLUME_FACTOR = 2
SHARES = {
    "dropped": ("the share of posts dropped", 0.10, 0.5),
    "without_target": ("the share of posts with no target", 0.10, 0.5),
    "confidence": ("the model's mean confidence", 0.05, 0.2),
}
"""For each: its words, the margin around the usual range, and its deviation in one post."""

Status = Literal["scored", "scored_with_warnings", "no_new_input", "failed"]


class Run(BaseModel):
    """`posts` are those scored. `dropped` leaves out duplicates, purges and files set aside.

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
    def of(cls, outcomes: Mapping[str, Outcome], dropped: int, settings: Settings) -> Self:
        added = {name: day.added for name, day in outcomes.items() if day.added}
        posts, mentions = sum(added.values()), sum(x.added_mentions for x in outcomes.values())
        # One night's posts may well be of two days, with stragglers from others.
        days = [name for name, count in added.items() if count >= posts / len(added) / 10]
        silent = sum(day.added_without_target for day in outcomes.values())
        confidence = sum(day.added_confidence for day in outcomes.values())
        return cls(
            last_day=max(days, default=None),
            nights=max(len(days) - 1, 1),
            posts=posts,
            dropped=dropped / max(posts + dropped, 1),
            without_target=silent / posts if posts else None,
            confidence=confidence / mentions if mentions else None,
            rules=RULES_VERSION,
            model_name=settings.model_name,
            model_fingerprint=settings.model_fingerprint,
        )


def read_runs(store: Store) -> list[Run]:
    lines = store.read(RUNS).splitlines() if RUNS in store.manifest.files else []
    try:
        return list(map(Run.model_validate_json, lines))
    except ValidationError:
        raise Damaged(store.folder / RUNS) from None


def write_runs(commit: Commit, runs: list[Run]) -> None:
    commit.write(RUNS, "".join(f"{run.model_dump_json()}\n" for run in runs).encode())


def record_failure(folder: StoragePath, error: str) -> None:
    with open_for_a_note(folder) as (store, commit):
        failure = Run(status="failed", error=error, rules=RULES_VERSION)
        write_runs(commit, [*read_runs(store), failure])


def what_is_unusual(run: Run, earlier: Sequence[Run]) -> list[str]:
    return list(_warnings(run, _usual_runs(earlier))) if was_checked(earlier) else []


def was_checked(earlier: Sequence[Run]) -> bool:
    """Whether the run after these had enough nights to be compared with."""
    return sum(run.nights for run in _usual_runs(earlier)) >= LEAST_NIGHTS_COMPARED


def _usual_runs(earlier: Sequence[Run]) -> list[Run]:
    """A broken night must not excuse the next, though a lasting change becomes the usual."""
    latest = [run for run in earlier if run.posts][-RUNS_COMPARED:]
    calm = [run for run in latest if not run.warnings]
    return calm if len(latest) - len(calm) < ODD_RUNS_THAT_MAKE_A_HABIT else latest


def _warnings(run: Run, earlier: Sequence[Run]) -> Iterator[str]:
    """The usual range leaves out the highest and the lowest tenth of nights."""
    low, usual, high = _usual([(other.posts / other.nights, other.nights) for other in earlier])
    if not low / VOLUME_FACTOR <= (volume := run.posts / run.nights) <= high * VOLUME_FACTOR:
        yield f"the volume is {volume:,.0f} posts a night, against a usual {usual:,.0f}"
    for key, (words, margin, deviation) in SHARES.items():
        known = [(value, x.nights) for x in earlier if (value := getattr(x, key)) is not None]
        if known and (value := getattr(run, key)) is not None:
            low, usual, high = _usual(known)
            margin = max(margin, 3 * deviation / (run.posts or np.inf) ** 0.5)
            if not low - margin <= value <= high + margin:
                yield f"{words} is {value:.0%}, against a usual {usual:.0%}"


def _usual(values_and_nights: list[tuple[float, int]]) -> np.ndarray:
    values, nights = np.array(values_and_nights).T
    weights = nights.clip(max=LEAST_NIGHTS_COMPARED)  # or a backfill would outvote weeks of nights
    return np.quantile(values, [0.1, 0.5, 0.9], weights=weights, method="inverted_cdf")
