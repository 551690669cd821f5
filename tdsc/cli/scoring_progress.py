"""The progress of `score` and `rescore`, and the estimate of how long a slow run will take."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tdsc.cli.progress import progress_bar
from tdsc.cli.terminal import note
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.readers.read_counts import ReadCounts
    from tdsc.readers.source_file import Source
    from tdsc.scoring.engine_interface import Engine
    from tdsc.scoring.stored_posts import StoredPosts
    from tdsc.store.merging.staging import StagedChunk
    from tdsc.store.reader import Store

SECONDS_TO_MEASURE_PACE = 90
SECONDS_LEFT_IN_A_LONG_RUN = 600
SLOW_MODELS = ("default", "accurate")
"""The models for which `fast` could stand in, as it reads the same language."""


class TimeLeftForecast:
    """An estimate of a run's remaining time, which is told once, and only if that time is long.

    The pace is measured from the first chunk on, as starting the workers is no part of it.
    """

    def __init__(self, suggest_fast: bool) -> None:
        self._suggest_fast = suggest_fast
        self._has_told = False
        self._first_share_and_time: tuple[float, float] | None = None

    def message_if_long(self, share_done: float, now: float) -> str | None:
        """Return a message with the time left, the first time that the run proves to be long.

        `share_done` is how much of the input is scored at the second `now`.
        """
        if self._first_share_and_time is None:
            self._first_share_and_time = (share_done, now)
        first_share, first_time = self._first_share_and_time
        seconds_measured = now - first_time
        share_measured = share_done - first_share
        if self._has_told or seconds_measured < SECONDS_TO_MEASURE_PACE or share_measured <= 0:
            return None
        seconds_left = (1 - share_done) * seconds_measured / share_measured
        if seconds_left < SECONDS_LEFT_IN_A_LONG_RUN:
            return None
        self._has_told = True
        minutes = seconds_left / 60
        time_left = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
        message = f"At this pace, about {time_left} are left."
        if self._suggest_fast:
            message += " For a new store, --model fast is many times quicker, but less accurate."
        return message


class EngineWithProgress:
    """A wrapper around the local or the Ray engine that shows a progress bar while it scores."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine

    def score(
        self,
        sources: "Sequence[Source | StoredPosts]",
        store: "Store",
        earlier_chunks: Sequence[StoragePath],
    ) -> "Iterator[tuple[ReadCounts, StagedChunk]]":
        """Yield the wrapped engine's scored chunks, and move a progress bar after each."""
        total_bytes = max(sum(source.size for source in sources), 1)
        bytes_read = 0.0
        posts_read = 0
        forecast = TimeLeftForecast(suggest_fast=store.settings.model in SLOW_MODELS)
        with progress_bar("Starting to score") as show_progress:
            for counts, staged in self._engine.score(sources, store, earlier_chunks):
                bytes_read += counts.bytes_read
                posts_read += counts.posts_read
                share_done = bytes_read / total_bytes
                show_progress(share_done, f"{posts_read:,} posts")
                message = forecast.message_if_long(share_done, time.monotonic())
                if message:
                    note(message)
                yield counts, staged

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        """Call the function on each item through the wrapped engine, with no progress shown."""
        return self._engine.map(function, items)
