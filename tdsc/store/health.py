"""runs.jsonl: what each run's input was like, and a warning when that is unlike the usual."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Self

import numpy as np
from pydantic import BaseModel, ValidationError

from tdsc.errors import InputError
from tdsc.places import Place
from tdsc.store.commit import Commit
from tdsc.store.merge import Outcome

RUNS = "runs.jsonl"
RUNS_COMPARED, LEAST_NIGHTS_COMPARED = 28, 3
VOLUME_FACTOR = 2
SHARES = {
    "dropped": ("the share of posts dropped", 0.10, 0.5),
    "without_target": ("the share of posts with no target", 0.10, 0.5),
    "confidence": ("the model's mean confidence", 0.05, 0.2),
}
"""For each: its words, the margin around the usual range, and its deviation in one post."""


class Run(BaseModel):
    """`posts` are those scored. `dropped` leaves out duplicates and purged posts."""

    ended: datetime
    nights: int
    posts: int
    dropped: float
    without_target: float | None
    confidence: float | None
    warnings: list[str] = []

    @classmethod
    def of(cls, outcomes: Mapping[str, Outcome], dropped: int) -> Self:
        added = np.array([day.added for day in outcomes.values() if day.added])
        posts, mentions = int(added.sum()), sum(day.added_mentions for day in outcomes.values())
        # One night's posts may well be of two days, with stragglers from others.
        days = int((added >= added.mean() / 10).sum()) if posts else 0
        silent = sum(day.added_without_target for day in outcomes.values())
        confidence = sum(day.added_confidence for day in outcomes.values())
        return cls(
            ended=datetime.now(UTC).replace(microsecond=0),
            nights=max(days - 1, 1),
            posts=posts,
            dropped=dropped / (posts + dropped),
            without_target=silent / posts if posts else None,
            confidence=confidence / mentions if mentions else None,
        )


def read_runs(folder: Place) -> list[Run]:
    place = folder / RUNS
    try:
        return (
            list(map(Run.model_validate_json, place.read().splitlines())) if place.is_file() else []
        )
    except ValidationError:
        raise InputError(
            f"{place}: damaged. Restore or remove it; no table depends on it."
        ) from None


def record_run(commit: Commit, earlier: list[Run], run: Run) -> list[str]:
    """Gives the run's warnings."""
    run.warnings = list(_warnings(run, earlier[-RUNS_COMPARED:]))
    commit.write(RUNS, "".join(f"{x.model_dump_json()}\n" for x in [*earlier, run]).encode())
    return run.warnings


def _warnings(run: Run, earlier: Sequence[Run]) -> Iterator[str]:
    """The usual range leaves out the highest and the lowest tenth of nights."""
    if sum(other.nights for other in earlier) < LEAST_NIGHTS_COMPARED:
        return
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
