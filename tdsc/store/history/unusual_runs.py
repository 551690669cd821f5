"""Warns when a run's volume, losses or scores are unlike those of the store's earlier runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tdsc.store.history.run_log import (
    Run,
)

RUNS_COMPARED = 28
"""A run is compared with at most this many of the latest, which is four weeks of nights."""

LEAST_NIGHTS_COMPARED = 3

LEAST_WARNED_RUNS_TO_COUNT = 7
"""Runs with warnings count as usual once there are this many: a week shows a lasting change."""

VOLUME_FACTOR = 2
"""A night's volume is unusual if it is this many times above or below the usual range."""


class _WatchedFigure(NamedTuple):
    """A run's figure from 0 to 1 that is checked against earlier runs, and its name in `words`.

    It may lie `margin` outside the usual range. A small run gets a wider margin, from the figure's
    standard `deviation` in one post.
    """

    words: str
    margin: float
    deviation: float


_WATCHED_FIGURES = {
    "dropped": _WatchedFigure("the share of posts dropped", 0.10, 0.5),
    "without_target": _WatchedFigure("the share of posts with no target", 0.10, 0.5),
    "confidence": _WatchedFigure("the model's mean confidence", 0.05, 0.2),
}


def what_is_unusual(run: Run, earlier: Sequence[Run]) -> list[str]:
    """Return a warning for each figure in which a run is unlike the earlier ones.

    There are none while the store has too few nights to compare with.
    """
    if not has_enough_history(earlier):
        return []
    usual_runs = _usual_runs(earlier)
    return [*_volume_warnings(run, usual_runs), *_figure_warnings(run, usual_runs)]


def has_enough_history(earlier: Sequence[Run]) -> bool:
    """Return whether these runs cover enough nights for the next one to be compared with them."""
    return sum(run.nights for run in _usual_runs(earlier)) >= LEAST_NIGHTS_COMPARED


def _usual_runs(earlier: Sequence[Run]) -> list[Run]:
    """Return the recent runs that scored posts, as the baseline for judging a new run.

    Runs with warnings are left out unless they are many: a broken night must not excuse the next,
    though a lasting change becomes the usual.
    """
    latest = [run for run in earlier if run.posts][-RUNS_COMPARED:]
    without_warnings = [run for run in latest if not run.warnings]
    warned_runs = len(latest) - len(without_warnings)
    return without_warnings if warned_runs < LEAST_WARNED_RUNS_TO_COUNT else latest


def _volume_warnings(run: Run, usual_runs: Sequence[Run]) -> Iterator[str]:
    """Yield a warning if the run has far more or far fewer posts a night than is usual."""
    volumes = [(other.posts / other.nights, other.nights) for other in usual_runs]
    low, usual, high = _usual_range(volumes)
    volume = run.posts / run.nights
    if not low / VOLUME_FACTOR <= volume <= high * VOLUME_FACTOR:
        yield f"the volume is {volume:,.0f} posts a night, against a usual {usual:,.0f}"


def _figure_warnings(run: Run, usual_runs: Sequence[Run]) -> Iterator[str]:
    """Yield a warning for each of a run's figures that lies well outside its usual range.

    Those are the share of posts dropped, the share with no target, and the model's mean confidence.
    """
    for name, figure in _WATCHED_FIGURES.items():
        value = getattr(run, name)
        known = [
            (getattr(other, name), other.nights)
            for other in usual_runs
            if getattr(other, name) is not None
        ]
        if value is None or not known:
            continue
        low, usual, high = _usual_range(known)
        three_standard_errors = 3 * figure.deviation / run.posts**0.5 if run.posts else 0
        margin = max(figure.margin, three_standard_errors)
        if not low - margin <= value <= high + margin:
            yield f"{figure.words} is {value:.0%}, against a usual {usual:.0%}"


def _usual_range(values_and_nights: list[tuple[float, int]]) -> np.ndarray:
    """Return the low end, the median and the high end of a figure over some runs.

    Each value comes with the number of nights' posts that its run scored, and is weighted by that,
    up to a cap. The range leaves out the highest and the lowest tenth of nights.
    """
    values, nights = np.array(values_and_nights).T
    weights = nights.clip(max=LEAST_NIGHTS_COMPARED)  # or a backfill would outvote weeks of nights
    return np.quantile(values, [0.1, 0.5, 0.9], weights=weights, method="inverted_cdf")
